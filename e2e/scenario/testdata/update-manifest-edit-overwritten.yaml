about: A webhook overwrites a person's edit to its key, which the person then owns. No apply can remove it, and yet one settles the manifest.
object: configmap/app
webhooks:
  - resources: [configmaps]
    edits: [{set: /data/region, value: north}]
terraform: |
  resource "kubernetes_manifest" "app" {
    manifest = {
      apiVersion = "v1"
      kind       = "ConfigMap"
      metadata   = { name = "app", namespace = var.ns }
      data       = { release = var.v }
    }
  }
steps:
  - {apply: ok}
  - {webhook: 0, edits: [{set: /data/region, value: south}]}
  - {patch: {data: {region: edited}}, as: person, manager: kubectl-edit}
  - {apply: ok, v: 2}
  - {live: {/data: {release: '2', region: south}}}
  - {plan: empty}
  - {patch: {data: {mine: edited}}, as: person, manager: kubectl-edit}
  - {apply: ok, v: 3}
  - {plan: changes, shows: '- mine', hides: '- region'}
