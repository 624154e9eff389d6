about: A webhook undoes a person's edit, which leaves the person as the owner. The manifest still settles when it lets go of that element.
object: deployment/app
webhooks:
  - resources: [deployments]
    edits:
      - {append: /spec/template/spec/volumes, value: {name: certs, configMap: {name: managed}}}
      - {set: /spec/template/spec/volumes/name=certs/configMap/name, value: managed}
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
          spec = {
            containers = [{ name = "app", image = "nginx:1" }]
            volumes    = [for name in var.v == "1" ? ["base", "certs"] : ["base"] : { name = name, configMap = { name = "own" } }]
          }
        }
      }
    }
    field_manager {
      force_conflicts = true
    }
  }
steps:
  - {apply: ok}
  - {patch: {spec: {template: {spec: {volumes: [{name: certs, configMap: {name: edited}}]}}}}, type: strategic, as: person, manager: kubectl-edit}
  - {plan: empty}
  - {apply: ok, v: 2}
  - {live: {/spec/template/spec/volumes/name=certs/configMap/name: managed}}
  - {plan: empty}
  - {patch: {spec: {template: {spec: {volumes: [{name: mine, configMap: {name: mine}}]}}}}, type: strategic, as: person, manager: kubectl-edit}
  - {apply: ok}
  - {plan: changes, shows: '"mine"'}
