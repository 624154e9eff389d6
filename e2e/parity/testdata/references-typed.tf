resource "kubernetes_job_v1" "job" {
  for_each = {
    automatic = { selector = null, labels = null }
    manual    = { selector = { job = "manual" }, labels = null }
    # This selector adopts the Pods of an earlier Job, which is what Kubernetes offers manual selectors for.
    adopting   = { selector = { "batch.kubernetes.io/controller-uid" = "earlier" }, labels = null }
    unlabelled = { selector = { job = "unlabelled" }, labels = {} }
  }
  metadata {
    name      = each.key
    namespace = "references"
    labels    = each.value.labels
  }
  wait_for_completion = false
  spec {
    parallelism     = var.v
    manual_selector = each.value.selector != null
    dynamic "selector" {
      for_each = each.value.selector[*]
      content {
        match_labels = selector.value
      }
    }
    template {
      metadata {
        labels = merge({ job = each.key }, each.value.selector)
      }
      spec {
        restart_policy = "Never"
        container {
          name  = "main"
          image = "app:1"
        }
      }
    }
  }
}

resource "kubernetes_service_v1" "app" {
  metadata {
    name      = "app"
    namespace = "references"
  }
  spec {
    type     = "NodePort"
    selector = local.keys
    port {
      port = 80
    }
  }
}

resource "kubernetes_deployment_v1" "app" {
  metadata {
    name      = "app"
    namespace = "references"
  }
  wait_for_rollout = false
  spec {
    selector {
      match_labels = { app = "app" }
    }
    template {
      metadata {
        labels = { app = "app" }
      }
      spec {
        container {
          name  = "main"
          image = "app:${var.v}"
          env {
            name  = "BACKEND"
            value = kubernetes_manifest.service.object.spec.clusterIP
          }
          env {
            name  = "SETTINGS"
            value = kubernetes_secret_v1.generated.metadata[0].name
          }
        }
      }
    }
  }
}

resource "kubernetes_secret_v1" "generated" {
  metadata {
    generate_name = "generated-"
    namespace     = "references"
  }
  data = local.keys
}

# An empty selector selects everything, so a label that goes missing here opens the policy.
resource "kubernetes_network_policy_v1" "reader" {
  metadata {
    name      = "reader"
    namespace = "references"
  }
  spec {
    policy_types = ["Ingress"]
    pod_selector {
      match_labels = kubernetes_job_v1.job["manual"].metadata[0].labels
    }
    ingress {
      from {
        namespace_selector {
          match_labels = kubernetes_manifest.ns.object.metadata.labels
        }
      }
      from {
        pod_selector {
          match_labels = kubernetes_manifest.job.object.spec.template.metadata.labels
        }
      }
    }
  }
}

resource "kubernetes_config_map_v1" "reader" {
  metadata {
    name      = "reader"
    namespace = "references"
    labels    = data.kubernetes_resource.namespace.object.metadata.labels
  }
  data = {
    pull_policy = kubernetes_deployment_v1.app.spec[0].template[0].spec[0].container[0].image_pull_policy
    replicas    = kubernetes_manifest.deployment.object.spec.replicas
    mode        = kubernetes_manifest.gadget.object.spec.mode
    tolerations = jsonencode(kubernetes_manifest.pod.object.spec.tolerations)
    address     = data.kubernetes_service_v1.manifest.spec[0].cluster_ip
  }
}

output "typed_jobs" {
  value = { for name, job in kubernetes_job_v1.job : name => {
    labels          = job.metadata[0].labels
    selector        = job.spec[0].selector
    template_labels = job.spec[0].template[0].metadata[0].labels
  } }
}

output "typed_service" {
  value = kubernetes_service_v1.app.spec[0]
}

output "typed_deployment" {
  value = { for field in ["replicas", "strategy"] : field => kubernetes_deployment_v1.app.spec[0][field] }
}
