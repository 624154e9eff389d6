about: A rule names the field manager that turns a webhook's failure policy on, and a rule without one says that it cannot.
object: validatingwebhookconfiguration/$ns
recorder_policy:
  controllers:
    - {name: istio, fieldManagers: [pilot-*], paths: ['webhooks[*].failurePolicy']}
terraform: |
  resource "kubernetes_validating_webhook_configuration_v1" "app" {
    metadata {
      name = var.ns
    }
    webhook {
      name                      = "check.example.com"
      admission_review_versions = ["v1"]
      side_effects              = "None"
      failure_policy            = "Ignore"
      timeout_seconds           = var.v
      client_config {
        url = "https://127.0.0.1:1"
      }
    }
  }
steps:
  - {apply: ok}
  - {patch: [{op: add, path: /webhooks/0/failurePolicy, value: Fail}], as: controller, manager: pilot-discovery, type: json}
  - {plan: empty}
  - {apply: ok, v: 2}
  - {live: {/webhooks/0/failurePolicy: Fail, /webhooks/0/timeoutSeconds: 2}}
  - {plan: empty}
  - {patch: [{op: add, path: /webhooks/0/sideEffects, value: NoneOnDryRun}], as: controller, manager: pilot-discovery, type: json}
  - {plan: changes, shows: NoneOnDryRun, hides: '"Fail" ->'}
