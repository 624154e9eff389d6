about: A token Secret whose account exists gets its token, and outputs can read a key that a webhook adds.
object: secret/app
webhooks:
  - resources: [secrets]
    operations: [CREATE]
    edits:
      - {set: /data/endpoint, value: aGVyZQ==}
terraform: |
  resource "kubernetes_service_account_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
  }
  resource "kubernetes_secret_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
      annotations = { "kubernetes.io/service-account.name" = kubernetes_service_account_v1.app.metadata[0].name }
    }
    type = "kubernetes.io/service-account-token"
  }
  output "endpoint" {
    value = nonsensitive(kubernetes_secret_v1.app.data["endpoint"])
  }
steps:
  - {apply: ok, shows: 'endpoint = "here"', hides: does\s+not\s+exist}
  - {plan: empty}
