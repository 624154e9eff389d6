about: No cluster is known until apply, so the plan is made without a refresh, over injections that plain Terraform left in state.
object: configmap/app
webhooks:
  - resources: [configmaps]
    operations: [CREATE]
    edits:
      - {set: /metadata/labels/cost-center, value: '42'}
terraform: |
  resource "terraform_data" "cluster" {
    input = { proxy = "", version = var.v }
  }
  provider "kubernetes" {
    dynamic "exec" {
      for_each = compact([terraform_data.cluster.output.proxy])
      content {
        api_version = "client.authentication.k8s.io/v1"
        command     = exec.value
      }
    }
  }
  resource "kubernetes_config_map_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    data = { release = var.v }
  }
steps:
  - {apply: ok, stock: true}
  - {apply: ok, v: 2, args: [-refresh=false]}
  - {live: {/data/release: '2', /metadata/labels/cost-center: '42'}}
  - {apply: ok, v: 3, shows: hooktrail cannot follow this provider, hides: cost-center}
  - {live: {/data/release: '3', /metadata/labels/cost-center: '42'}}
  - {plan: empty}
