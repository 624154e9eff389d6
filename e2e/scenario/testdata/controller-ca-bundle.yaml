about: A controller fills the CA bundle of a webhook configuration, which no webhook sees; a bundle from anybody else shows.
object: validatingwebhookconfiguration/$ns
terraform: |
  resource "kubernetes_validating_webhook_configuration_v1" "app" {
    metadata {
      name      = var.ns
    }
    webhook {
      name                      = "check.example.com"
      admission_review_versions = ["v1"]
      side_effects              = "None"
      timeout_seconds           = var.v
      client_config {
        url = "https://127.0.0.1:1"
      }
    }
  }
steps:
  - {apply: ok}
  - {patch: [{op: add, path: /webhooks/0/clientConfig/caBundle, value: cm9vdA==}], as: controller, manager: cert-manager-cainjector, type: json}
  - {plan: empty}
  - {apply: ok, v: 2}
  - {plan: empty}
  - {live: {/webhooks/0/clientConfig/caBundle: cm9vdA==}}
  # A plain run leaves the bundle in state, and the injector then renews it.
  - {apply: ok, stock: true, args: [-refresh-only]}
  - {patch: [{op: add, path: /webhooks/0/clientConfig/caBundle, value: bmV3}], as: controller, manager: cert-manager-cainjector, type: json}
  - {plan: empty}
  - {patch: [{op: add, path: /webhooks/0/clientConfig/caBundle, value: b3RoZXI=}], as: controller, manager: some-script, type: json}
  - {plan: changes, shows: 'other.*some-script.*needs fieldManagers'}
