# 19 typed resources and 11 manifests. Each new value of var.v updates all of them.
terraform: |
  locals {
    labels = { release = var.v }
    image  = "nginx:1.${var.v}"
    # The default of computed_fields, which a list of one's own replaces.
    metadata_fields = ["metadata.labels", "metadata.annotations"]
  }

  resource "kubernetes_deployment_v1" "app" {
    for_each = toset(["api", "web", "worker"])
    metadata {
      name      = each.key
      namespace = var.ns
      labels    = local.labels
    }
    wait_for_rollout = false
    spec {
      selector {
        match_labels = { app = each.key }
      }
      template {
        metadata {
          labels = { app = each.key }
        }
        spec {
          node_selector = { disk = "ssd" }
          container {
            name  = "app"
            image = local.image
            env {
              name  = "ZONE"
              value = "a"
            }
            env {
              name  = "MODE"
              value = "web"
            }
          }
        }
      }
    }
  }

  resource "kubernetes_stateful_set_v1" "app" {
    metadata {
      name      = "db"
      namespace = var.ns
      labels    = local.labels
    }
    wait_for_rollout = false
    spec {
      service_name = "db"
      selector {
        match_labels = { app = "db" }
      }
      template {
        metadata {
          labels = { app = "db" }
        }
        spec {
          container {
            name  = "app"
            image = local.image
            env {
              name  = "ZONE"
              value = "a"
            }
            env {
              name  = "MODE"
              value = "web"
            }
          }
        }
      }
    }
  }

  resource "kubernetes_daemon_set_v1" "app" {
    metadata {
      name      = "agent"
      namespace = var.ns
      labels    = local.labels
    }
    wait_for_rollout = false
    spec {
      selector {
        match_labels = { app = "agent" }
      }
      template {
        metadata {
          labels = { app = "agent" }
        }
        spec {
          container {
            name  = "app"
            image = local.image
          }
        }
      }
    }
  }

  resource "kubernetes_cron_job_v1" "app" {
    metadata {
      name      = "backup"
      namespace = var.ns
      labels    = local.labels
    }
    spec {
      schedule = "0 3 * * *"
      job_template {
        metadata {}
        spec {
          template {
            metadata {
              labels = { app = "backup" }
            }
            spec {
              container {
                name  = "app"
                image = local.image
              }
            }
          }
        }
      }
    }
  }

  # Its template is immutable, so its image stays.
  resource "kubernetes_job_v1" "app" {
    metadata {
      name      = "migrate"
      namespace = var.ns
      labels    = local.labels
    }
    wait_for_completion = false
    spec {
      template {
        metadata {
          labels = { app = "migrate" }
        }
        spec {
          container {
            name  = "app"
            image = "migrate:1"
          }
        }
      }
    }
  }

  resource "kubernetes_service_v1" "app" {
    for_each = toset(["api", "web"])
    metadata {
      name      = each.key
      namespace = var.ns
      labels    = local.labels
    }
    spec {
      selector = { app = each.key }
      port {
        port = 80
      }
    }
  }

  resource "kubernetes_ingress_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
      labels    = local.labels
    }
    spec {
      rule {
        host = "app.example.com"
        http {
          path {
            path = "/"
            backend {
              service {
                name = "web"
                port {
                  number = 80
                }
              }
            }
          }
        }
      }
    }
  }

  resource "kubernetes_persistent_volume_claim_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
      labels    = local.labels
    }
    wait_until_bound = false
    spec {
      access_modes       = ["ReadWriteOnce"]
      storage_class_name = "standard"
      resources {
        requests = { storage = "1Gi" }
      }
    }
  }

  resource "kubernetes_config_map_v1" "app" {
    for_each = toset(["api", "web", "worker"])
    metadata {
      name      = each.key
      namespace = var.ns
      labels    = local.labels
    }
    data = { debug = "on", mode = each.key }
  }

  resource "kubernetes_secret_v1" "app" {
    for_each = toset(["api", "db"])
    metadata {
      name      = each.key
      namespace = var.ns
      labels    = local.labels
    }
    data = { password = "vault:${each.key}", user = each.key }
  }

  resource "kubernetes_role_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
      labels    = local.labels
    }
    rule {
      api_groups = [""]
      resources  = ["pods"]
      verbs      = ["get"]
    }
  }

  resource "kubernetes_role_binding_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
      labels    = local.labels
    }
    role_ref {
      api_group = "rbac.authorization.k8s.io"
      kind      = "Role"
      name      = "app"
    }
    subject {
      kind      = "ServiceAccount"
      name      = "app"
      namespace = var.ns
    }
  }

  resource "kubernetes_service_account_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
      labels    = local.labels
    }
  }

  # Without computed_fields, plain Terraform fails these with "inconsistent result after apply".
  resource "kubernetes_manifest" "deployment" {
    for_each        = toset(["cart", "search"])
    computed_fields = concat(local.metadata_fields, ["spec.template.spec.containers"])
    manifest = {
      apiVersion = "apps/v1"
      kind       = "Deployment"
      metadata   = { name = each.key, namespace = var.ns, labels = local.labels }
      spec = {
        selector = { matchLabels = { app = each.key } }
        template = {
          metadata = { labels = { app = each.key } }
          spec     = { containers = [{ name = "app", image = "nginx:1" }] }
        }
      }
    }
  }

  resource "kubernetes_manifest" "cron_job" {
    computed_fields = concat(local.metadata_fields, [
      "spec.jobTemplate.spec.template.spec.containers[0].image",
      "spec.jobTemplate.spec.template.spec.tolerations",
    ])
    manifest = {
      apiVersion = "batch/v1"
      kind       = "CronJob"
      metadata   = { name = "report", namespace = var.ns, labels = local.labels }
      spec = {
        schedule    = "0 ${var.v} * * *"
        jobTemplate = { spec = { template = { spec = { restartPolicy = "Never", containers = [{ name = "app", image = "report:1" }] } } } }
      }
    }
  }

  resource "kubernetes_manifest" "service" {
    computed_fields = concat(local.metadata_fields, ["spec.selector"])
    manifest = {
      apiVersion = "v1"
      kind       = "Service"
      metadata   = { name = "cart", namespace = var.ns, labels = local.labels }
      spec       = { selector = { app = "cart" }, ports = [{ port = 80, protocol = "TCP" }] }
    }
  }

  resource "kubernetes_manifest" "widget" {
    for_each        = toset(["a", "b", "c", "d"])
    computed_fields = concat(local.metadata_fields, ["spec.channel", "spec.parameters", "spec.requirements"])
    # The update takes a hand-edited field back.
    field_manager {
      force_conflicts = true
    }
    manifest = {
      apiVersion = "example.com/v1"
      kind       = "Widget"
      metadata   = { name = each.key, namespace = var.ns, labels = local.labels }
      spec = {
        version      = var.v
        size         = 1
        channel      = "stable"
        parameters   = { owner = each.key }
        requirements = [{ key = "zone", values = ["a"] }, { key = "arch", values = ["amd64"] }]
      }
    }
  }

  resource "kubernetes_manifest" "service_account" {
    computed_fields = concat(local.metadata_fields, ["imagePullSecrets"])
    manifest = {
      apiVersion                   = "v1"
      kind                         = "ServiceAccount"
      metadata                     = { name = "cart", namespace = var.ns, labels = local.labels }
      automountServiceAccountToken = false
    }
  }

  # Their only injection is a label, which the default covers.
  resource "kubernetes_manifest" "config_map" {
    for_each = toset(["cart", "search"])
    manifest = {
      apiVersion = "v1"
      kind       = "ConfigMap"
      metadata   = { name = each.key, namespace = var.ns, labels = local.labels }
      data       = { mode = each.key, release = var.v }
    }
  }
