resource "kubernetes_stateful_set_v1" "db" {
  metadata {
    name      = "db"
    namespace = "suggest"
  }
  wait_for_rollout = false
  spec {
    service_name = "db"
    selector { match_labels = { app = "db" } }
    template {
      metadata { labels = { app = "db" } }
      spec {
        container {
          name  = "app"
          image = "postgres:1"
        }
      }
    }
  }
}
