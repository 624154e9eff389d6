about: The configuration changes, then drops, keys that the webhook strips; the provider must not patch what is not there.
object: configmap/app
webhooks:
  - resources: [configmaps]
    edits:
      - {remove: /metadata/labels/forbidden}
      - {remove: /data/debug}
terraform: |
  resource "kubernetes_config_map_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
      labels    = var.v == "3" ? {} : { forbidden = var.v }
    }
    data = var.v == "3" ? { mode = "web" } : { mode = "web", debug = var.v }
  }
steps:
  - {apply: ok}
  - {plan: empty}
  - {apply: ok, v: 2, hides: replaced}
  - {plan: empty}
  - {apply: ok, v: 3}
  - {plan: empty}
  - {webhook: 0, edits: []}
  - {apply: ok, v: 2}
  - {plan: empty}
  - {live: {/data/debug: '2', /metadata/labels/forbidden: '2'}}
