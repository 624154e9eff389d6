about: A CA injector replaces a placeholder, and AKS extends the selector, of a manifest's webhook configuration. No rule is needed.
object: validatingwebhookconfiguration/$ns
terraform: |
  resource "kubernetes_manifest" "app" {
    manifest = {
      apiVersion = "admissionregistration.k8s.io/v1"
      kind       = "ValidatingWebhookConfiguration"
      metadata   = { name = var.ns }
      webhooks = [{
        name                    = "check.example.com"
        admissionReviewVersions = ["v1"]
        sideEffects             = "None"
        timeoutSeconds          = tonumber(var.v)
        clientConfig            = { url = "https://127.0.0.1:1", caBundle = "Cg==" }
        namespaceSelector       = { matchExpressions = [{ key = "team", operator = "In", values = [var.v == "3" ? "api" : "web"] }] }
      }]
    }
  }
steps:
  - {apply: ok}
  - {patch: [{op: add, path: /webhooks/0/clientConfig/caBundle, value: cm9vdA==}], as: controller, manager: cainjector, type: json}
  - patch:
      - {op: add, path: /webhooks/0/namespaceSelector/matchExpressions/-, value: {key: control-plane, operator: NotIn, values: ['true']}}
      - {op: add, path: /webhooks/0/namespaceSelector/matchExpressions/-, value: {key: kubernetes.azure.com/managedby, operator: NotIn, values: [aks]}}
    as: aksService
    manager: admissionsenforcer
    type: json
  - {plan: empty}
  - {apply: ok, v: 2}
  - {plan: empty}
  - live:
      /webhooks/0/timeoutSeconds: 2
      /webhooks/0/clientConfig/caBundle: cm9vdA==
      /webhooks/0/namespaceSelector/matchExpressions/key=control-plane/operator: NotIn
  - {patch: [{op: add, path: /webhooks/0/clientConfig/caBundle, value: bmV3}], as: controller, manager: cainjector, type: json}
  - {plan: empty}
  # The configuration changes the selector that the enforcer has come to own.
  - {apply: ok, v: 3}
  - {plan: empty}
  - live:
      /webhooks/0/clientConfig/caBundle: bmV3
      /webhooks/0/namespaceSelector/matchExpressions/key=team/values: [api]
      /webhooks/0/namespaceSelector/matchExpressions/key=control-plane/operator: NotIn
  - {patch: [{op: add, path: /webhooks/0/namespaceSelector/matchExpressions/0/values, value: [edited]}], as: aksService, manager: admissionsenforcer, type: json}
  - {plan: changes, shows: edited}
