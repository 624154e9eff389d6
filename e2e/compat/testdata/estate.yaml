# One resource for each kind of thing that the relay keeps in state. Every value of var.v updates all of them.
existing: [{apiVersion: v1, kind: ConfigMap, metadata: {name: shared}}]
webhooks:
  - resources: [deployments]
    edits:
      - {prefix: /spec/template/spec/containers/name=app/image, value: mirror.example.com/}
  - resources: [deployments]
    operations: [CREATE]
    edits:
      - {append: /spec/template/spec/containers, value: {name: proxy, image: 'proxy:1'}}
  - resources: [secrets]
    edits:
      - {prefix: /data/password, value: c2VhbGVk} # Whole groups of base64, so the value stays valid.
  - resources: [secrets]
    operations: [CREATE]
    edits:
      - {set: /data/ca, value: aW5qZWN0ZWQ=}
  - resources: [widgets]
    edits:
      - {prefix: /spec/channel, value: vetted-, when: /spec/channel}
  - resources: [widgets]
    operations: [CREATE]
    edits:
      - {set: /metadata/labels/cost-center, value: '42'}
      - {append: /spec/requirements, value: {key: arch, values: [amd64]}, when: /spec/requirements}
  - resources: [configmaps]
    edits:
      - {prefix: /metadata/labels/release, value: v, when: /metadata/labels/release}
  - resources: [configmaps]
    operations: [CREATE]
    edits:
      - {default: /metadata/labels/tier, value: bronze}
terraform: |
  resource "kubernetes_deployment_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    wait_for_rollout = false
    spec {
      selector {
        match_labels = { app = "app" }
      }
      template {
        metadata {
          labels = { app = "app" }
        }
        spec {
          container {
            name  = "app"
            image = "nginx:1.${var.v}"
          }
        }
      }
    }
  }

  resource "kubernetes_secret_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    data = { password = "vault:app", release = var.v }
  }

  resource "kubernetes_manifest" "app" {
    manifest = {
      apiVersion = "example.com/v1"
      kind       = "Widget"
      metadata   = { name = "app", namespace = var.ns }
      spec       = { version = var.v, channel = "stable", requirements = [{ key = "zone", values = ["a"] }] }
    }
  }

  # Its only injection is a label, so plain Terraform can apply it too.
  resource "kubernetes_manifest" "labelled" {
    manifest = {
      apiVersion = "example.com/v1"
      kind       = "Widget"
      metadata   = { name = "labelled", namespace = var.ns }
      spec       = { version = var.v }
    }
  }

  # It holds the field manager Terraform, so kubernetes_labels gets one of its own.
  resource "kubernetes_annotations" "shared" {
    api_version = "v1"
    kind        = "ConfigMap"
    metadata {
      name      = "shared"
      namespace = var.ns
    }
    annotations = { release = var.v }
  }

  resource "kubernetes_labels" "shared" {
    api_version = "v1"
    kind        = "ConfigMap"
    metadata {
      name      = "shared"
      namespace = var.ns
    }
    labels     = { release = var.v }
    depends_on = [kubernetes_annotations.shared]
  }

  # Version 2 takes the injected label over with the same value, and version 3 drops it.
  resource "kubernetes_config_map_v1" "tiered" {
    metadata {
      name      = "tiered"
      namespace = var.ns
      labels    = var.v == "2" ? { tier = "bronze" } : {}
    }
    data = { release = var.v }
  }
