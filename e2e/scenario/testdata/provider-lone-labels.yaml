about: A kubernetes_labels resource that shares its object with none keeps the default manager, so plain Terraform can go on with it.
object: configmap/app
existing: [{apiVersion: v1, kind: ConfigMap, metadata: {name: app}}]
terraform: |
  resource "kubernetes_labels" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    api_version = "v1"
    kind        = "ConfigMap"
    labels      = { release = var.v }
  }
steps:
  - {apply: ok}
  - {apply: ok, v: 2, stock: true}
  - {plan: empty}
  - {live: {/metadata/labels/release: '2'}}
