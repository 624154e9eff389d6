about: The API server's defaults are no injections. A label that is injected later outlives its webhook on every kind.
webhooks:
  - resources: [deployments, daemonsets, statefulsets, jobs, cronjobs, services, endpoints, ingresses, networkpolicies,
      horizontalpodautoscalers, poddisruptionbudgets, limitranges, roles, rolebindings, secrets, serviceaccounts,
      priorityclasses, storageclasses, runtimeclasses, csidrivers, ingressclasses, clusterrolebindings]
    edits: []
terraform: |
  resource "kubernetes_deployment_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
      labels    = { release = var.v }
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
            port { container_port = 80 }
            env {
              name = "POD"
              value_from {
                field_ref { field_path = "metadata.name" }
              }
            }
            liveness_probe {
              http_get {
                path = "/"
                port = 80
              }
            }
          }
          volume {
            name = "config"
            config_map { name = "config" }
          }
        }
      }
    }
  }
  resource "kubernetes_daemon_set_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
      labels    = { release = var.v }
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
  resource "kubernetes_stateful_set_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
      labels    = { release = var.v }
    }
    wait_for_rollout = false
    spec {
      service_name = "app"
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
      volume_claim_template {
        metadata { name = "data" }
        spec {
          access_modes = ["ReadWriteOnce"]
          resources { requests = { storage = "1Gi" } }
        }
      }
    }
  }
  resource "kubernetes_job_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
      labels    = { release = var.v }
    }
    wait_for_completion = false
    spec {
      template {
        metadata { labels = { app = "app" } }
        spec {
          restart_policy = "Never"
          container {
            name  = "app"
            image = "nginx:1"
          }
        }
      }
    }
  }
  resource "kubernetes_cron_job_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
      labels    = { release = var.v }
    }
    spec {
      schedule = "0 0 1 1 *"
      job_template {
        metadata {}
        spec {
          template {
            metadata { labels = { app = "app" } }
            spec {
              restart_policy = "Never"
              container {
                name  = "app"
                image = "nginx:1"
              }
            }
          }
        }
      }
    }
  }
  resource "kubernetes_service_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
      labels    = { release = var.v }
    }
    spec {
      type = "NodePort"
      port { port = 80 }
    }
  }
  resource "kubernetes_endpoints_v1" "app" {
    metadata {
      name      = "external"
      namespace = var.ns
      labels    = { release = var.v }
    }
    subset {
      address { ip = "192.0.2.1" }
      port { port = 80 }
    }
  }
  resource "kubernetes_ingress_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
      labels    = { release = var.v }
    }
    spec {
      default_backend {
        service {
          name = "app"
          port { number = 80 }
        }
      }
    }
  }
  resource "kubernetes_network_policy_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
      labels    = { release = var.v }
    }
    spec {
      policy_types = ["Ingress"]
      pod_selector {}
      ingress {
        ports { port = 80 }
      }
    }
  }
  resource "kubernetes_horizontal_pod_autoscaler_v2" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
      labels    = { release = var.v }
    }
    spec {
      max_replicas = 2
      scale_target_ref {
        api_version = "apps/v1"
        kind        = "Deployment"
        name        = "app"
      }
    }
  }
  resource "kubernetes_horizontal_pod_autoscaler" "app" {
    metadata {
      name      = "old"
      namespace = var.ns
      labels    = { release = var.v }
    }
    spec {
      max_replicas = 2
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
      namespace = var.ns
      labels    = { release = var.v }
    }
    spec {
      max_unavailable = 1
      selector { match_labels = { app = "app" } }
    }
  }
  resource "kubernetes_limit_range_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
      labels    = { release = var.v }
    }
    spec {
      limit {
        type = "PersistentVolumeClaim"
        max  = { storage = "5Gi" }
      }
    }
  }
  resource "kubernetes_role_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
      labels    = { release = var.v }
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
      labels    = { release = var.v }
    }
    role_ref {
      api_group = "rbac.authorization.k8s.io"
      kind      = "Role"
      name      = "app"
    }
    subject {
      kind = "User"
      name = "somebody"
    }
  }
  resource "kubernetes_secret_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
      labels    = { release = var.v }
    }
    data = { a = "b" }
  }
  resource "kubernetes_service_account_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
      labels    = { release = var.v }
    }
  }
  resource "kubernetes_default_service_account_v1" "app" {
    metadata {
      name      = "default"
      namespace = var.ns
      labels    = { release = var.v }
    }
  }
  resource "kubernetes_priority_class_v1" "app" {
    metadata {
      name   = var.ns
      labels = { release = var.v }
    }
    value = 1
  }
  resource "kubernetes_storage_class_v1" "app" {
    metadata {
      name   = var.ns
      labels = { release = var.v }
    }
    storage_provisioner = "example.com/disk"
  }
  resource "kubernetes_runtime_class_v1" "app" {
    metadata {
      name   = var.ns
      labels = { release = var.v }
    }
    handler = "runc"
  }
  resource "kubernetes_csi_driver_v1" "app" {
    metadata {
      name   = var.ns
      labels = { release = var.v }
    }
    spec {
      attach_required        = false
      volume_lifecycle_modes = ["Persistent"]
    }
  }
  resource "kubernetes_ingress_class_v1" "app" {
    metadata {
      name   = var.ns
      labels = { release = var.v }
    }
    spec { controller = "example.com/ingress" }
  }
  resource "kubernetes_cluster_role_binding_v1" "app" {
    metadata {
      name   = var.ns
      labels = { release = var.v }
    }
    role_ref {
      api_group = "rbac.authorization.k8s.io"
      kind      = "ClusterRole"
      name      = "app"
    }
    subject {
      kind = "User"
      name = "somebody"
    }
  }
  locals {
    selector = { matchLabels = { app = "applied" } }
    template = { metadata = { labels = { app = "applied" } }, spec = {
      containers = [{ name = "app", image = "nginx:1", ports = [{ containerPort = 80 }], readinessProbe = { httpGet = { port = 80 } } }]
      volumes    = [{ name = "a", secret = { secretName = "a" } }, { name = "b", hostPath = { path = "/b" } }]
    } }
  }
  resource "kubernetes_manifest" "stateful_set" {
    manifest = {
      apiVersion = "apps/v1"
      kind       = "StatefulSet"
      metadata   = { name = "applied", namespace = var.ns, labels = { release = var.v } }
      spec       = { selector = local.selector, template = local.template }
    }
  }
  resource "kubernetes_manifest" "service" {
    manifest = {
      apiVersion = "v1"
      kind       = "Service"
      metadata   = { name = "applied", namespace = var.ns, labels = { release = var.v } }
      spec       = { type = "LoadBalancer", sessionAffinity = "ClientIP", ports = [{ port = 80 }] }
    }
  }
  resource "kubernetes_manifest" "network_policy" {
    manifest = {
      apiVersion = "networking.k8s.io/v1"
      kind       = "NetworkPolicy"
      metadata   = { name = "applied", namespace = var.ns, labels = { release = var.v } }
      spec       = { podSelector = local.selector, ingress = [{ ports = [{ port = 80 }] }] }
    }
  }
  resource "kubernetes_manifest" "autoscaler" {
    manifest = {
      apiVersion = "autoscaling/v2"
      kind       = "HorizontalPodAutoscaler"
      metadata   = { name = "applied", namespace = var.ns, labels = { release = var.v } }
      spec       = { maxReplicas = 2, scaleTargetRef = { apiVersion = "apps/v1", kind = "Deployment", name = "applied" } }
    }
  }
steps:
  - {apply: ok, shows: hid 0 injected}
  - {apply: ok, v: 2, shows: hid 0 injected, hides: 'differs from|be asked|is injected'}
  - {webhook: 0, edits: [{set: /metadata/labels/cost-center, value: '42'}]}
  - {apply: ok, v: 3}
  - {webhook: 0, edits: []}
  - {apply: ok, v: 4, hides: 'differs from|be asked|is injected'}
  - {plan: empty, shows: hid 24 injected fields on 24 objects}
