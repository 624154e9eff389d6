# A manifest that is edited by hand forces conflicts, since its next apply would fail otherwise.

resource "kubernetes_manifest" "config" {
  manifest = {
    apiVersion = "v1"
    kind       = "ConfigMap"
    metadata   = { name = "config", namespace = "manifests", labels = local.keys, annotations = local.keys }
    data       = merge(local.keys, { empty = "" })
  }
  field_manager {
    force_conflicts = true
  }
}

resource "kubernetes_manifest" "strict" {
  computed_fields = ["data.release"]
  manifest = {
    apiVersion = "v1"
    kind       = "ConfigMap"
    metadata   = { name = "strict", namespace = "manifests", labels = local.keys, annotations = local.keys }
    data       = { release = var.v }
  }
  field_manager {
    force_conflicts = true
  }
}

resource "kubernetes_manifest" "nulls" {
  manifest = {
    apiVersion = "v1"
    kind       = "ConfigMap"
    metadata   = { name = "nulls", namespace = "manifests", labels = null, annotations = null }
    data       = local.first ? null : local.keys
    binaryData = null
    immutable  = null
  }
}

resource "kubernetes_manifest" "renamed" {
  manifest = {
    apiVersion = "v1"
    kind       = "ConfigMap"
    metadata   = { name = "renamed-${var.v}", namespace = "manifests" }
  }
}

resource "kubernetes_manifest" "secret" {
  manifest = {
    apiVersion = "v1"
    kind       = "Secret"
    metadata   = { name = "secret", namespace = "manifests" }
    data       = { for key, value in local.keys : key => base64encode(value) }
  }
  field_manager {
    force_conflicts = true
  }
}

resource "kubernetes_manifest" "account" {
  manifest = {
    apiVersion                   = "v1"
    kind                         = "ServiceAccount"
    metadata                     = { name = "account", namespace = "manifests" }
    automountServiceAccountToken = local.first
    imagePullSecrets             = [for key in keys(local.keys) : { name = key }]
  }
}

resource "kubernetes_manifest" "role" {
  manifest = {
    apiVersion = "rbac.authorization.k8s.io/v1"
    kind       = "ClusterRole"
    metadata   = { name = "manifests-reader" }
    rules = [
      for resource in local.first ? ["pods", "services"] : ["services"] :
      { apiGroups = [""], resources = [resource], verbs = ["get"] }
    ]
  }
}

resource "kubernetes_manifest" "service" {
  manifest = {
    apiVersion = "v1"
    kind       = "Service"
    metadata   = { name = "service", namespace = "manifests" }
    spec = {
      type     = "NodePort"
      selector = local.keys
      ports    = [{ name = "web", port = 80, protocol = "TCP", targetPort = 8080 + var.v }]
    }
  }
  field_manager {
    force_conflicts = true
  }
}

resource "kubernetes_manifest" "deployment" {
  manifest = {
    apiVersion = "apps/v1"
    kind       = "Deployment"
    metadata   = { name = "deployment", namespace = "manifests", labels = local.keys }
    spec = {
      replicas        = local.first ? 2 : 0
      minReadySeconds = local.first ? 5 : null
      selector        = { matchLabels = { app = "app" } }
      template = {
        metadata = { labels = merge(local.keys, { app = "app" }) }
        spec = {
          containers = [for name in local.first ? ["main"] : ["main", "helper"] : {
            name      = name
            image     = "${name}:${var.v}"
            args      = local.first ? ["--a", "--b"] : ["--b"]
            env       = [for key, value in local.keys : { name = key, value = value }]
            resources = { requests = { cpu = "${var.v}00m" } }
          }]
          volumes = [{ name = "scratch", emptyDir = {} }]
        }
      }
    }
  }
  field_manager {
    force_conflicts = true
  }
}

resource "kubernetes_manifest" "cron_job" {
  manifest = {
    apiVersion = "batch/v1"
    kind       = "CronJob"
    metadata   = { name = "cron-job", namespace = "manifests" }
    spec = {
      schedule = "0 ${var.v} * * *"
      suspend  = local.first
      jobTemplate = { spec = { template = { spec = {
        restartPolicy = "Never"
        containers    = [{ name = "main", image = "app:${var.v}" }]
      } } } }
    }
  }
}

resource "kubernetes_manifest" "policy" {
  manifest = {
    apiVersion = "networking.k8s.io/v1"
    kind       = "NetworkPolicy"
    metadata   = { name = "policy", namespace = "manifests" }
    spec = {
      podSelector = {}
      policyTypes = ["Ingress"]
      ingress     = [{ ports = [{ port = "port-${var.v}" }] }]
    }
  }
}

resource "kubernetes_manifest" "definition" {
  manifest = {
    apiVersion = "apiextensions.k8s.io/v1"
    kind       = "CustomResourceDefinition"
    metadata   = { name = "gizmos.manifests.example.com" }
    spec = {
      group = "manifests.example.com"
      scope = "Cluster"
      names = { kind = "Gizmo", plural = "gizmos" }
      versions = [{
        name    = "v1"
        served  = true
        storage = true
        schema  = { openAPIV3Schema = { type = "object", description = "Version ${var.v}." } }
      }]
    }
  }
}

# Plain Terraform can create a Secret from stringData, but cannot change its values.
resource "kubernetes_manifest" "string_data" {
  computed_fields = ["stringData"]
  manifest = {
    apiVersion = "v1"
    kind       = "Secret"
    metadata   = { name = "string-data", namespace = "manifests" }
    stringData = { password = "fixed" }
  }
}
