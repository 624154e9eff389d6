about: A provider setting comes from a resource that is being updated, as during a cluster upgrade.
object: configmap/app
webhooks:
  - resources: [configmaps]
    operations: [CREATE]
    edits:
      - {set: /metadata/labels/cost-center, value: '42'}
terraform: |
  resource "terraform_data" "cluster" {
    input = { context = "", version = var.v }
  }
  provider "kubernetes" {
    config_context = terraform_data.cluster.output.context
  }
  resource "kubernetes_config_map_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    data = { release = var.v }
  }
steps:
  - {apply: ok}
  - {apply: ok, v: 2, hides: cost-center|Warning}
  - {live: {/data/release: '2', /metadata/labels/cost-center: '42'}}
  - {plan: empty}
