about: Webhooks edit storage, limit and endpoint objects, whose attributes are sets, quantities or immutable.
object: persistentvolume/$ns
webhooks:
  - resources: [persistentvolumes]
    operations: [CREATE]
    edits:
      - {append: /spec/mountOptions, value: noatime}
      - {prefix: /spec/nfs/server, value: eu.}
  - resources: [storageclasses]
    operations: [CREATE]
    edits:
      - {set: /parameters/encrypted, value: "true"}
      - {set: /reclaimPolicy, value: Retain}
  - resources: [limitranges]
    edits:
      - {set: /spec/limits/0/max/cpu, value: "4"}
  - resources: [endpoints]
    edits:
      - {append: /subsets/0/addresses, value: {ip: 192.0.2.9}}
  - resources: [poddisruptionbudgets]
    operations: [CREATE]
    edits:
      - {set: /spec/maxUnavailable, value: 25%}
  - resources: [serviceaccounts]
    edits:
      - {prepend: /imagePullSecrets, value: {name: mirror}}
      - {set: /automountServiceAccountToken, value: false}
terraform: |
  resource "kubernetes_persistent_volume_v1" "app" {
    metadata {
      name      = var.ns
    }
    spec {
      access_modes  = ["ReadWriteMany"]
      capacity      = { storage = "${var.v}Gi" }
      mount_options = ["hard", "ro"]
      persistent_volume_source {
        nfs {
          server = "files.example.com"
          path   = "/"
        }
      }
    }
  }
  resource "kubernetes_storage_class_v1" "app" {
    metadata {
      name      = var.ns
      labels    = { release = var.v }
    }
    storage_provisioner = "example.com/disk"
    parameters          = { type = "ssd" }
  }
  resource "kubernetes_limit_range_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    spec {
      limit {
        type = "Pod"
        max  = { cpu = "8000m", memory = "${var.v}Gi" }
      }
    }
  }
  resource "kubernetes_endpoints_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    subset {
      address {
        ip = "192.0.2.${var.v}"
      }
      port {
        port = 80
      }
    }
  }
  resource "kubernetes_pod_disruption_budget_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
      labels    = { release = var.v }
    }
    spec {
      max_unavailable = 1
      selector {
        match_labels = { app = "app" }
      }
    }
  }
  resource "kubernetes_service_account_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    image_pull_secret {
      name = "mine${var.v}"
    }
  }
steps:
  - {apply: ok}
  - {plan: empty}
  - {apply: ok, v: 2, hides: replaced}
  - {plan: empty}
  - {live: {/spec/nfs/server: eu.files.example.com, /spec/capacity/storage: 2Gi}}
