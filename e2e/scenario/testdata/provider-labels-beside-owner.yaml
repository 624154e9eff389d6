about: kubernetes_labels and kubernetes_annotations act on objects that other resources of the configuration manage.
object: widget/app
webhooks:
  - resources: [configmaps, widgets]
    edits:
      - {stamp: /metadata/annotations/request}
terraform: |
  provider "kubernetes" {
    ignore_annotations = ["^extra$"]
  }
  resource "kubernetes_manifest" "app" {
    manifest = {
      apiVersion = "example.com/v1"
      kind       = "Widget"
      metadata   = { name = "app", namespace = var.ns }
      spec = { size = tonumber(var.v) }
    }
  }
  resource "kubernetes_config_map_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    data = { release = var.v }
  }
  resource "kubernetes_labels" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    api_version = "example.com/v1"
    kind        = "Widget"
    labels      = { extra = "1" }
    depends_on  = [kubernetes_manifest.app]
  }
  resource "kubernetes_annotations" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    api_version = "v1"
    kind        = "ConfigMap"
    annotations = { extra = var.v }
    depends_on  = [kubernetes_config_map_v1.app]
  }
steps:
  - {apply: ok, hides: differs from}
  - {plan: empty}
  - {apply: ok, v: 2, hides: replaced|differs from}
  - {plan: empty}
  - {live: {/spec/size: 2, /metadata/labels/extra: '1'}}
  - {plan: changes, v: 3, hides: 'annotations += .}'}
