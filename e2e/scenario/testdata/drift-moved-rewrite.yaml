about: A person moves an argument that admission has rewritten. The plan and the audit show it, and the apply restores the order.
object: deployment/app
webhooks:
  - resources: [deployments]
    operations: [CREATE]
    edits:
      - {set: /spec/template/spec/containers/name=app/args, value: [--level=warn, serve]}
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
          spec     = { containers = [{ name = "app", image = "nginx:1", args = ["--level=debug", "serve"] }] }
        }
      }
    }
    field_manager {
      force_conflicts = true
    }
  }
steps:
  - {apply: ok}
  - {plan: empty}
  - {patch: {spec: {template: {spec: {containers: [{name: app, args: [serve, --level=warn]}]}}}}, type: strategic, as: person, manager: kubectl-edit}
  - {plan: changes, shows: level}
  - {hooktrail: [explain, deployment/app, -n, $ns], shows: '1 changed since'}
  - {apply: ok}
  - {live: {/spec/template/spec/containers/name=app/args/1: serve}}
  - {plan: empty}
