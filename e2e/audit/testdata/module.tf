provider "kubernetes" {
  alias = "records"
}

module "injected" {
  source     = "./ignore-injected"
  providers  = { kubernetes = kubernetes.records }
  namespaces = ["module", "not-yet"]
}

provider "kubernetes" {
  ignore_labels      = module.injected.ignore_labels
  ignore_annotations = module.injected.ignore_annotations
}

variable "copies" { default = 1 }

resource "kubernetes_config_map_v1" "app" {
  count = var.copies
  metadata {
    name      = "app-${count.index}"
    namespace = "module"
    labels    = { app = "app" }
  }
}

output "patterns" {
  value = concat(module.injected.ignore_labels, module.injected.ignore_annotations)
}
