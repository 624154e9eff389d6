about: Manifests that set only a name have no managedFields. Their injections can still be taken over without force, and readmitted.
object: configmap/taken
webhooks:
  - resources: [configmaps]
    operations: [CREATE]
    edits:
      - {set: /data/tier, value: default}
      - {set: /data/region, value: west}
terraform: |
  resource "kubernetes_manifest" "taken" {
    manifest = merge({
      apiVersion = "v1"
      kind       = "ConfigMap"
      metadata   = { name = "taken", namespace = var.ns }
    }, { for key, value in { data = { tier = "gold" } } : key => value if var.v != "1" })
  }
  resource "kubernetes_manifest" "untouched" {
    manifest = {
      apiVersion = "v1"
      kind       = "ConfigMap"
      metadata   = { name = "untouched", namespace = var.ns }
    }
  }
steps:
  - {apply: ok}
  - {apply: ok, v: 2}
  - {live: {/data/tier: gold, /data/region: west}}
  - {plan: empty}
  - {webhook: 0, edits: [{default: /data/tier, value: default}]}
  - {apply: ok, env: {HOOKTRAIL_READMIT: "1"}, shows: region}
  - {live: {/data/tier: gold, /data/region: null}}
  - {object: configmap/untouched, live: {/data/tier: default, /data/region: null}}
  - {plan: empty}
