about: The configuration spells out a rewritten value, then returns to the original once the webhook is gone.
object: configmap/app
webhooks:
  - resources: [configmaps]
    edits:
      - {set: /data/env, value: prod}
terraform: |
  resource "kubernetes_config_map_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    data = { env = var.v == "2" ? "prod" : "production" }
  }
steps:
  - {apply: ok}
  - {plan: empty}
  - {apply: ok, v: 2, hides: replaced}
  - {plan: empty}
  - {webhook: 0, edits: []}
  - {plan: changes, v: 3, shows: production}
  - {apply: ok}
  - {plan: empty}
  - {live: {/data/env: production}}
