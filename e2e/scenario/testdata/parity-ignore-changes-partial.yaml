about: A reference gets the rewritten key of a partial resource that ignores all changes.
object: configmap/app
existing:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: app}}
webhooks:
  - resources: [configmaps]
    operations: [UPDATE]
    edits: [{prefix: /metadata/labels/team, value: org-}]
terraform: |
  resource "kubernetes_labels" "app" {
    api_version = "v1"
    kind        = "ConfigMap"
    metadata {
      name      = "app"
      namespace = var.ns
    }
    labels = { team = "web" }
    lifecycle { ignore_changes = all }
  }
  output "seen" { value = "seen: ${kubernetes_labels.app.labels.team}" }
steps:
  - {apply: ok}
  - {apply: ok, shows: 'seen: org-web'}
  - {plan: empty}
