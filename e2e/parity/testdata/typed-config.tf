resource "kubernetes_namespace_v1" "own" {
  metadata {
    name        = "typed-own"
    labels      = local.keys
    annotations = local.first ? null : local.keys
  }
}

resource "kubernetes_config_map_v1" "app" {
  metadata {
    name        = "app"
    namespace   = "typed"
    labels      = local.keys
    annotations = local.first ? local.keys : null
  }
  data        = merge(local.keys, { empty = "", "dotted.key" = "two\nlines\n" })
  binary_data = local.first ? null : { blob = "AAEC/w==" }
}

resource "kubernetes_config_map_v1" "immutable" {
  metadata {
    generate_name = "generated-"
    namespace     = "typed"
  }
  immutable = true
  data      = local.keys
}

resource "kubernetes_config_map_v1" "emptied" {
  metadata {
    name      = "emptied"
    namespace = "typed"
    labels    = local.first ? local.keys : {}
  }
  data = local.first ? local.keys : {}
}

resource "kubernetes_config_map_v1" "renamed" {
  metadata {
    name      = "renamed-${var.v}"
    namespace = "typed"
  }
}

resource "kubernetes_secret_v1" "app" {
  metadata {
    name      = "app"
    namespace = "typed"
  }
  data      = local.keys
  immutable = false
}

resource "kubernetes_secret_v1" "binary" {
  metadata {
    name      = "binary"
    namespace = "typed"
  }
  type        = local.first ? "Opaque" : "example.com/blob"
  binary_data = { blob = "AAEC" }
}

resource "kubernetes_secret_v1" "write_only" {
  metadata {
    name      = "write-only"
    namespace = "typed"
  }
  data_wo          = { password = "v${var.v}" }
  data_wo_revision = var.v
}

# The quota and the limits have a namespace without Pods, where they neither change nor count anything.
resource "kubernetes_resource_quota_v1" "own" {
  metadata {
    name      = "own"
    namespace = kubernetes_namespace_v1.own.id
  }
  spec {
    hard   = merge({ pods = 5 * var.v }, local.first ? { "limits.cpu" = "2" } : { "limits.memory" = "1Gi" })
    scopes = ["NotTerminating"]
  }
}

resource "kubernetes_limit_range_v1" "own" {
  metadata {
    name      = "own"
    namespace = kubernetes_namespace_v1.own.id
  }
  spec {
    limit {
      type    = "Container"
      default = { cpu = "${var.v}00m", memory = "64Mi" }
    }
    dynamic "limit" {
      for_each = local.first ? [] : ["PersistentVolumeClaim"]
      content {
        type = limit.value
        min  = { storage = "1Mi" }
      }
    }
  }
}

resource "kubernetes_storage_class_v1" "fast" {
  metadata {
    name   = "typed-fast"
    labels = local.keys
  }
  storage_provisioner    = "example.com/disks"
  parameters             = { tier = "ssd" }
  allow_volume_expansion = local.first
  mount_options          = ["noatime", "nodev"]
  allowed_topologies {
    match_label_expressions {
      key    = "zone"
      values = ["b", "a"]
    }
  }
}

resource "kubernetes_csi_driver_v1" "disks" {
  metadata {
    name   = "typed.example.com"
    labels = local.keys
  }
  spec {
    attach_required        = false
    pod_info_on_mount      = true
    volume_lifecycle_modes = ["Persistent", "Ephemeral"]
  }
}

resource "kubernetes_persistent_volume_v1" "disk" {
  metadata {
    name   = "typed-disk"
    labels = local.keys
  }
  spec {
    capacity           = { storage = "${var.v}Gi" }
    access_modes       = local.first ? ["ReadWriteOnce"] : ["ReadWriteOnce", "ReadOnlyMany"]
    storage_class_name = "unclaimed"
    mount_options      = ["noatime"]
    persistent_volume_source {
      csi {
        driver        = "typed.example.com"
        volume_handle = "disk"
      }
    }
  }
}

resource "kubernetes_persistent_volume_claim_v1" "data" {
  metadata {
    name      = "data"
    namespace = "typed"
    labels    = local.keys
  }
  wait_until_bound = false
  spec {
    access_modes       = ["ReadWriteOnce"]
    storage_class_name = "unprovided"
    resources {
      requests = { storage = "1024Mi" }
    }
  }
}

resource "kubernetes_priority_class_v1" "high" {
  metadata {
    name = "typed-high"
  }
  value       = 1000
  description = local.first ? "Goes first." : "Still goes first."
}

resource "kubernetes_runtime_class_v1" "sandbox" {
  metadata {
    name   = "typed-sandbox"
    labels = local.keys
  }
  handler = "sandbox"
}

# Without a service, the API server forwards nothing for this group.
resource "kubernetes_api_service_v1" "local" {
  metadata {
    name   = "v1.typed.example.org"
    labels = local.keys
  }
  spec {
    group                  = "typed.example.org"
    version                = "v1"
    group_priority_minimum = 100 * var.v
    version_priority       = 10
  }
}
