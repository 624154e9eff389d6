variable "v" { default = 1 }

resource "kubernetes_config_map_v1" "app" {
  for_each = toset(["one", "two"])
  metadata {
    name      = each.key
    namespace = "suggest"
  }
  data = { mode = "fast", greeting = "hello" }
}

resource "kubernetes_deployment_v1" "app" {
  metadata {
    name      = "app"
    namespace = "suggest"
  }
  wait_for_rollout = false
  spec {
    replicas = var.v
    selector { match_labels = { app = "app" } }
    template {
      metadata { labels = { app = "app" } }
      spec {
        node_selector = { disk = "ssd", zone = "a" }
        container {
          name  = "app"
          image = "nginx:1"
        }
      }
    }
  }
}

resource "kubernetes_manifest" "app" {
  manifest = {
    apiVersion = "apps/v1"
    kind       = "Deployment"
    metadata   = { name = "manifest", namespace = "suggest" }
    spec = {
      selector = { matchLabels = { app = "app" } }
      template = {
        metadata = { labels = { app = "app" } }
        spec     = { containers = [{ name = "app", image = "nginx:1" }] }
      }
    }
  }
}

resource "kubernetes_manifest" "widget" {
  manifest = {
    apiVersion = "example.com/v1"
    kind       = "Widget"
    metadata   = { name = "app", namespace = "suggest" }
    spec       = { channel = "beta", parameters = { "a \"$${b}\"" = "1", other = "2" } }
  }
}

module "shop" {
  source = "./shop"
}
