# Each of these manages a part of an object in existing.yaml. No two share an object, because there the repair
# field-manager departs from plain Terraform on purpose.

resource "kubernetes_labels" "part" {
  metadata {
    name      = "labelled"
    namespace = "typed-existing"
  }
  force       = true
  api_version = "v1"
  kind        = "ConfigMap"
  labels      = local.keys
}

resource "kubernetes_annotations" "part" {
  metadata {
    name      = "annotated"
    namespace = "typed-existing"
  }
  force                = true
  api_version          = "apps/v1"
  kind                 = "Deployment"
  annotations          = local.keys
  template_annotations = { release = var.v }
}

resource "kubernetes_config_map_v1_data" "part" {
  metadata {
    name      = "filled"
    namespace = "typed-existing"
  }
  force = true
  data  = local.keys
}

resource "kubernetes_secret_v1_data" "part" {
  metadata {
    name      = "filled"
    namespace = "typed-existing"
  }
  force = true
  data  = local.keys
}

resource "kubernetes_env" "part" {
  metadata {
    name      = "configured"
    namespace = "typed-existing"
  }
  force       = true
  api_version = "apps/v1"
  kind        = "Deployment"
  container   = "main"
  dynamic "env" {
    for_each = local.keys
    content {
      name  = env.key
      value = env.value
    }
  }
}

resource "kubernetes_node_taint" "part" {
  metadata {
    name = "typed-node"
  }
  force = true
  taint {
    key    = "release"
    value  = "v${var.v}"
    effect = "NoSchedule"
  }
}
