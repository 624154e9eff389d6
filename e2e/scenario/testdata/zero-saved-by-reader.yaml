about: A plan that a read-only user saved shows an injection, and is applied as shown. One that dry runs explained is too.
object: configmap/app
applied_before_install: true
webhooks:
  - resources: [configmaps]
    operations: [CREATE]
    edits: [{set: /metadata/labels/cost-center, value: '42'}]
terraform: |
  resource "kubernetes_config_map_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    data = { release = var.v }
  }
  resource "kubernetes_config_map_v1" "other" {
    metadata {
      name      = "other"
      namespace = var.ns
    }
    data = { release = var.v }
  }
steps:
  - {plan: changes, v: 2, as: reader, args: [-out=saved, -target=kubernetes_config_map_v1.app], shows: cost-center}
  - {apply: ok, args: [saved]}
  - {live: {/metadata/labels: null}}
  - {plan: changes, args: [-out=saved], hides: cost-center}
  - {apply: ok, args: [saved, -no-color]}
  - {object: configmap/other, live: {/metadata/labels/cost-center: '42', /data/release: '2'}}
  - {plan: empty}
