resource "kubernetes_deployment_v1" "app" {
  metadata {
    name      = "app"
    namespace = "typed"
    labels    = local.keys
  }
  wait_for_rollout = false
  spec {
    replicas          = var.v
    min_ready_seconds = local.first ? 5 : null
    selector {
      match_labels = { app = "app" }
    }
    template {
      metadata {
        labels      = merge(local.keys, { app = "app" })
        annotations = local.first ? null : local.keys
      }
      spec {
        node_selector        = local.first ? local.keys : null
        enable_service_links = local.first
        dynamic "container" {
          for_each = local.first ? ["main"] : ["helper", "main"]
          content {
            name  = container.value
            image = "${container.value}:${var.v}"
            args  = local.first ? ["--a", "--b", "--a"] : ["--b"]
            dynamic "env" {
              for_each = local.keys
              content {
                name  = env.key
                value = env.value
              }
            }
            resources {
              requests = { cpu = "0.5", memory = "${var.v * 1024}Mi" }
            }
            readiness_probe {
              http_get {
                port = local.first ? "8080" : "http"
              }
            }
            security_context {
              allow_privilege_escalation = local.first
              run_as_user                = local.first ? null : 0
            }
            volume_mount {
              name       = "scratch"
              mount_path = "/scratch"
            }
          }
        }
        volume {
          name = "scratch"
          empty_dir {}
        }
        dynamic "toleration" {
          for_each = local.first ? ["spot", "gpu"] : ["gpu"]
          content {
            key      = toleration.value
            operator = "Exists"
          }
        }
      }
    }
  }
}

resource "kubernetes_stateful_set_v1" "store" {
  metadata {
    name      = "store"
    namespace = "typed"
    labels    = local.keys
  }
  wait_for_rollout = false
  spec {
    service_name = "headless"
    replicas     = local.first ? 1 : 0
    selector {
      match_labels = { app = "store" }
    }
    template {
      metadata {
        labels = { app = "store" }
      }
      spec {
        container {
          name  = "main"
          image = "app:${var.v}"
        }
      }
    }
    volume_claim_template {
      metadata {
        name = "data"
      }
      spec {
        access_modes = ["ReadWriteOnce"]
        resources {
          requests = { storage = "1Gi" }
        }
      }
    }
  }
}

resource "kubernetes_daemon_set_v1" "agent" {
  metadata {
    name      = "agent"
    namespace = "typed"
    labels    = local.keys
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
        host_network = local.first
        container {
          name  = "main"
          image = "app:${var.v}"
        }
      }
    }
  }
}

resource "kubernetes_replication_controller_v1" "legacy" {
  metadata {
    name      = "legacy"
    namespace = "typed"
    labels    = local.keys
  }
  spec {
    replicas = 0
    selector = { app = "legacy" }
    template {
      metadata {
        labels = { app = "legacy" }
      }
      spec {
        container {
          name  = "main"
          image = "app:${var.v}"
        }
      }
    }
  }
}

resource "kubernetes_cron_job_v1" "nightly" {
  metadata {
    name      = "nightly"
    namespace = "typed"
    labels    = local.keys
  }
  spec {
    schedule = "0 ${var.v} * * *"
    suspend  = local.first
    timezone = local.first ? null : "Etc/UTC"
    job_template {
      metadata {}
      spec {
        backoff_limit = local.first ? 2 : 0
        template {
          metadata {
            labels = { app = "nightly" }
          }
          spec {
            restart_policy = "Never"
            container {
              name  = "main"
              image = "app:${var.v}"
            }
          }
        }
      }
    }
  }
}

resource "kubernetes_job_v1" "replaced" {
  metadata {
    name      = "replaced"
    namespace = "typed"
    labels    = local.keys
  }
  wait_for_completion = false
  spec {
    template {
      metadata {
        labels = { app = "replaced" }
      }
      spec {
        restart_policy = "Never"
        container {
          name  = "main"
          image = "app:${var.v}"
        }
      }
    }
  }
}

resource "kubernetes_pod_v1" "solo" {
  metadata {
    name      = "solo"
    namespace = "typed"
    labels    = local.keys
  }
  target_state = ["Pending"]
  spec {
    active_deadline_seconds = local.first ? 600 : 300
    container {
      name  = "main"
      image = "app:1"
    }
    toleration {
      key      = "spot"
      operator = "Exists"
    }
  }
}
