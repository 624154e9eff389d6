resource "kubernetes_horizontal_pod_autoscaler" "app" {
  metadata {
    name      = "unversioned"
    namespace = "typed"
    labels    = local.keys
  }
  spec {
    max_replicas                      = 3 * var.v
    min_replicas                      = var.v
    target_cpu_utilization_percentage = 50
    scale_target_ref {
      api_version = "apps/v1"
      kind        = "Deployment"
      name        = "app"
    }
  }
}

resource "kubernetes_horizontal_pod_autoscaler_v1" "app" {
  metadata {
    name      = "v1"
    namespace = "typed"
    labels    = local.keys
  }
  spec {
    max_replicas                      = 3 * var.v
    target_cpu_utilization_percentage = local.first ? null : 60
    scale_target_ref {
      api_version = "apps/v1"
      kind        = "Deployment"
      name        = "app"
    }
  }
}

resource "kubernetes_horizontal_pod_autoscaler_v2" "app" {
  metadata {
    name      = "v2"
    namespace = "typed"
    labels    = local.keys
  }
  spec {
    max_replicas = 3 * var.v
    dynamic "metric" {
      for_each = local.first ? ["memory"] : ["cpu", "memory"]
      content {
        type = "Resource"
        resource {
          name = metric.value
          target {
            type                = "Utilization"
            average_utilization = 70
          }
        }
      }
    }
    scale_target_ref {
      api_version = "apps/v1"
      kind        = "Deployment"
      name        = "app"
    }
  }
}

resource "kubernetes_pod_disruption_budget_v1" "app" {
  metadata {
    name      = "app"
    namespace = "typed"
    labels    = local.keys
  }
  spec {
    max_unavailable = local.first ? "1" : "50%"
    selector {
      match_labels = { app = "app" }
    }
  }
}
