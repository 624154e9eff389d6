resource "kubernetes_manifest" "ns" {
  manifest = {
    apiVersion = "v1"
    kind       = "Namespace"
    metadata   = { name = "references-bare" }
  }
}

resource "kubernetes_manifest" "labelled_ns" {
  manifest = {
    apiVersion = "v1"
    kind       = "Namespace"
    metadata   = { name = "references-labelled", labels = local.keys }
  }
}

resource "kubernetes_manifest" "job" {
  computed_fields = ["metadata.labels", "metadata.annotations", "spec.template.metadata.labels"]
  manifest = {
    apiVersion = "batch/v1"
    kind       = "Job"
    metadata   = { name = "manifest", namespace = "references" }
    spec = {
      parallelism = var.v
      template = { spec = {
        restartPolicy = "Never"
        containers    = [{ name = "main", image = "app:1" }]
      } }
    }
  }
}

resource "kubernetes_manifest" "manual_job" {
  manifest = {
    apiVersion = "batch/v1"
    kind       = "Job"
    metadata   = { name = "manifest-manual", namespace = "references" }
    spec = {
      parallelism    = var.v
      manualSelector = true
      selector       = { matchLabels = { job = "manifest-manual" } }
      template = {
        metadata = { labels = { job = "manifest-manual" } }
        spec = {
          restartPolicy = "Never"
          containers    = [{ name = "main", image = "app:1" }]
        }
      }
    }
  }
}

resource "kubernetes_manifest" "service" {
  manifest = {
    apiVersion = "v1"
    kind       = "Service"
    metadata   = { name = "manifest", namespace = "references" }
    spec       = { ports = [{ port = 80, protocol = "TCP" }], selector = local.keys }
  }
  field_manager {
    force_conflicts = true
  }
}

resource "kubernetes_manifest" "deployment" {
  manifest = {
    apiVersion = "apps/v1"
    kind       = "Deployment"
    metadata   = { name = "manifest", namespace = "references" }
    spec = {
      selector = { matchLabels = { app = "manifest" } }
      template = {
        metadata = { labels = { app = "manifest" } }
        spec     = { containers = [{ name = "main", image = "app:${var.v}" }] }
      }
    }
  }
  field_manager {
    force_conflicts = true
  }
}

resource "kubernetes_manifest" "pod" {
  manifest = {
    apiVersion = "v1"
    kind       = "Pod"
    metadata   = { name = "manifest", namespace = "references" }
    spec       = { containers = [{ name = "main", image = "app:${var.v}" }] }
  }
}

resource "kubernetes_manifest" "claim" {
  manifest = {
    apiVersion = "v1"
    kind       = "PersistentVolumeClaim"
    metadata   = { name = "manifest", namespace = "references" }
    spec = {
      accessModes      = ["ReadWriteOnce"]
      storageClassName = "unprovided"
      resources        = { requests = { storage = "1Gi" } }
    }
  }
}

resource "kubernetes_manifest" "gadget" {
  manifest = {
    apiVersion = "example.com/v1"
    kind       = "Gadget"
    metadata   = { name = "manifest", namespace = "references" }
    spec       = { ports = [{ name = "v${var.v}" }] }
  }
}

resource "kubernetes_manifest" "reader" {
  manifest = {
    apiVersion = "v1"
    kind       = "ConfigMap"
    metadata   = { name = "manifest-reader", namespace = "references" }
    data = {
      address = kubernetes_service_v1.app.spec[0].cluster_ip
      owner   = kubernetes_job_v1.job["automatic"].metadata[0].uid
      release = var.v
    }
  }
}

output "manifest_namespace_labels" {
  value = [kubernetes_manifest.ns.object.metadata.labels, kubernetes_manifest.labelled_ns.object.metadata.labels]
}

output "manifest_jobs" {
  value = [for job in [kubernetes_manifest.job.object, kubernetes_manifest.manual_job.object] : {
    labels          = job.metadata.labels
    selector        = job.spec.selector
    template_labels = job.spec.template.metadata.labels
  }]
}

output "manifest_deployment_strategy" {
  value = kubernetes_manifest.deployment.object.spec.strategy
}

output "manifest_pod" {
  value = { for field in ["tolerations", "serviceAccountName", "priority"] : field => kubernetes_manifest.pod.object.spec[field] }
}

output "manifest_claim_finalizers" {
  value = kubernetes_manifest.claim.object.metadata.finalizers
}

output "manifest_gadget" {
  value = kubernetes_manifest.gadget.object.spec
}
