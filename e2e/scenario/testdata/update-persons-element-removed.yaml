about: A new webhook removes an argument that a person added. An older injection in that list is not taken for its rewrite, and survives an update.
object: deployment/app
webhooks:
  - resources: [deployments]
    operations: [CREATE]
    edits:
      - {set: /spec/template/spec/containers/name=app/args, value: [serve, --proxy]}
  - resources: [deployments]
    edits: []
terraform: |
  resource "kubernetes_manifest" "app" {
    manifest = {
      apiVersion = "apps/v1"
      kind       = "Deployment"
      metadata   = { name = "app", namespace = var.ns }
      spec = {
        selector = { matchLabels = { app = "app" } }
        template = {
          metadata = { labels = { app = "app" } }
          spec     = { containers = [{ name = "app", image = "nginx:${var.v}", args = ["serve"] }] }
        }
      }
    }
    field_manager {
      force_conflicts = true
    }
  }
steps:
  - {apply: ok}
  - {patch: {spec: {template: {spec: {containers: [{name: app, args: [serve, --proxy, --debug]}]}}}}, type: strategic, as: person, manager: kubectl-edit}
  - {plan: changes, shows: debug}
  - {webhook: 1, edits: [{set: /spec/template/spec/containers/name=app/args, value: [serve, --proxy], when: /spec/template/spec/containers/name=app/args/2}]}
  - {patch: {metadata: {annotations: {note: seen}}}, as: person, manager: kubectl-annotate}
  - {plan: empty}
  - {apply: ok, v: 2}
  - {live: {/spec/template/spec/containers/name=app/args: [serve, --proxy]}}
  - {plan: empty}
