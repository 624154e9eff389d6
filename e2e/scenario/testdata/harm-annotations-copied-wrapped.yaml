about: Under the relay data sources do not show the record, and a copy that a plain run made gives way to the object's own.
object: configmap/typed
webhooks:
  - resources: [configmaps]
    edits: [{set: /metadata/annotations/example.kubernetes.io~1seen, value: 'yes'}, {set: /metadata/labels/example.kubernetes.io~1seen, value: 'yes'}]
terraform: |
  resource "kubernetes_config_map_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    data = { a = "b" }
  }
  data "kubernetes_config_map_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
  }
  data "kubernetes_resources" "app" {
    api_version    = "v1"
    kind           = "ConfigMap"
    namespace      = var.ns
    field_selector = "metadata.name=app"
  }
  resource "kubernetes_config_map_v1" "copy" {
    count = var.v == "1" ? 0 : 1
    metadata {
      name        = "typed"
      namespace   = var.ns
      annotations = data.kubernetes_config_map_v1.app.metadata[0].annotations
    }
  }
  resource "kubernetes_manifest" "copy" {
    count = var.v == "1" ? 0 : 1
    manifest = {
      apiVersion = "v1"
      kind       = "ConfigMap"
      metadata   = { name = "manifest", namespace = var.ns, annotations = data.kubernetes_resources.app.objects[0].metadata.annotations }
    }
  }
steps:
  - {apply: ok, stock: true}
  - {apply: ok, v: 2, stock: true, shows: hooktrail.admission.kubernetes.io/record}
  - {plan: empty, stock: true}
  - {patch: {metadata: {labels: {example.kubernetes.io/by: controller}}}, as: controller, manager: controller}
  - {plan: empty, stock: true}
  - {apply: ok}
  - {plan: empty}
  - {hooktrail: [audit, -n, $ns], shows: typed}
  - {object: configmap/manifest, live: {/metadata/annotations: {example.kubernetes.io/seen: 'yes'}}}
