variable "ignored" {
  type    = list(string)
  default = []
}

provider "kubernetes" {
  ignore_labels = var.ignored
}

locals {
  bodies = {
    ConfigMap = { apiVersion = "v1", data = { a = "1" } }
    Service   = { apiVersion = "v1", spec = { selector = { app = "app" }, ports = [{ port = 80, targetPort = 8080 }] } }
    Deployment = {
      apiVersion = "apps/v1"
      spec = {
        selector = { matchLabels = { app = "app" } }
        template = {
          metadata = { labels = { app = "app" } }
          spec     = { containers = [{ name = "app", image = "nginx:1", resources = { limits = { cpu = "1000m" } } }] }
        }
      }
    }
    Gadget = { apiVersion = "refresh.example.com/v1", spec = { port = 80, free = { text = "1", list = [{ a = 1 }] } } }
  }
}

# The provider reads the first of each kind in any case.
resource "kubernetes_manifest" "app" {
  for_each = { for pair in setproduct(keys(local.bodies), ["a", "b", "c"]) : "${pair[0]}/${pair[1]}" => pair }
  manifest = merge(local.bodies[each.value[0]], { kind = each.value[0], metadata = { name = each.value[1], namespace = var.ns } })
  field_manager {
    force_conflicts = true
  }
}

resource "kubernetes_secret_v1" "app" {
  for_each = toset(["a", "b", "c"])
  metadata {
    name      = each.key
    namespace = var.ns
    labels    = { team = "web" }
  }
  data = { a = "1" }
}

resource "terraform_data" "turn" {
  input = var.v
}
