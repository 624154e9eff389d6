about: A token Secret that is refused for another reason does not get the message about its account.
existing: [{apiVersion: v1, kind: Secret, metadata: {name: app}}]
terraform: |
  resource "kubernetes_secret_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
      annotations = { "kubernetes.io/service-account.name" = "builder" }
    }
    type = "kubernetes.io/service-account-token"
  }
steps:
  - {apply: fails, shows: already exists, hides: does\s+not\s+exist}
