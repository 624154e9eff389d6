about: An update that leaves a name-only manifest's injections alone is one write. A later takeover still needs no force.
object: configmap/app
webhooks:
  - resources: [configmaps]
    operations: [CREATE]
    edits:
      - {set: /data/tier, value: default}
terraform: |
  resource "kubernetes_manifest" "app" {
    manifest = merge({
      apiVersion = "v1"
      kind       = "ConfigMap"
      metadata   = { name = "app", namespace = var.ns }
    }, { for key, value in { data = var.v == "2" ? { own = "1" } : { own = "1", tier = "gold" } } : key => value if var.v != "1" })
  }
steps:
  - {apply: ok}
  - {apply: ok, v: 2, writes: 1}
  - {live: {/data/tier: default, /data/own: "1"}}
  - {plan: empty}
  - {apply: ok, v: 3, writes: 2}
  - {live: {/data/tier: gold}}
  - {plan: empty}
