about: The configuration drops a key that it had taken over, and a plain apply is refused. The removal is still due.
object: configmap/app
webhooks:
  - resources: [configmaps]
    operations: [CREATE]
    edits: [{default: /metadata/labels/tier, value: bronze}]
terraform: |
  resource "kubernetes_config_map_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
      labels    = var.v == "2" ? { tier = "bronze" } : {}
    }
    data = { mode = "web" }
  }
steps:
  - {apply: ok}
  - {apply: ok, v: 2}
  - {deny: 'true'}
  - {apply: fails, v: 3, stock: true}
  - {deny: null}
  - {plan: changes, shows: tier}
  - {apply: ok}
  - {live: {/metadata/labels/tier: null}}
