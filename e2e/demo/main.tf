variable "image" { default = "nginx:1.29" }

resource "kubernetes_deployment_v1" "shop" {
  metadata {
    name      = "shop"
    namespace = "default"
    labels    = { team = "web" }
  }
  wait_for_rollout = false
  spec {
    selector {
      match_labels = { app = "shop" }
    }
    template {
      metadata {
        labels = { app = "shop" }
      }
      spec {
        container {
          name  = "shop"
          image = var.image
        }
      }
    }
  }
}
