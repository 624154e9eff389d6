resource "kubernetes_deployment_v1" "app" {
  metadata {
    name      = "app"
    namespace = "late"
  }
  wait_for_rollout = false
  spec {
    selector { match_labels = { app = "app" } }
    template {
      metadata { labels = { app = "app" } }
      spec {
        container {
          name  = "app"
          image = "nginx:1"
        }
      }
    }
  }
}

resource "kubernetes_service_v1" "app" {
  metadata {
    name      = "app"
    namespace = "late"
  }
  spec {
    type     = "NodePort"
    selector = { app = "app" }
    port { port = 80 }
  }
}
