about: The API server drops zero values and empty lists, and keeps counters and labels of its own.
object: daemonset/app
terraform: |
  resource "kubernetes_manifest" "app" {
    computed_fields = []
    manifest = {
      apiVersion = "apps/v1"
      kind       = "DaemonSet"
      metadata   = { name = "app", namespace = var.ns, annotations = { owner = "web" }, labels = {}, creationTimestamp = null }
      spec = {
        minReadySeconds = 0
        selector = { matchLabels = { app = "app" } }
        template = {
          metadata = { labels = { app = "app" } }
          spec = {
            hostNetwork                  = false
            automountServiceAccountToken = false
            tolerations                  = []
            nodeSelector                 = {}
            containers = [{
              name      = "app", image = "nginx:1.${var.v}", args = [], stdin = false
              env       = [{ name = "EMPTY", value = "" }]
              resources = { requests = { cpu = 0.5, memory = "0.5Gi" } }
            }]
          }
        }
      }
    }
  }
  resource "kubernetes_manifest" "job" {
    manifest = {
      apiVersion = "batch/v1"
      kind       = "Job"
      metadata   = { name = "app", namespace = var.ns, labels = { release = var.v } }
      spec = { template = { metadata = { labels = { app = "job" } }, spec = { restartPolicy = "Never", containers = [{ name = "app", image = "job:1" }] } } }
    }
  }
  resource "kubernetes_manifest" "pod" {
    manifest = {
      apiVersion = "v1"
      kind       = "Pod"
      metadata   = { name = "app", namespace = var.ns }
      spec = {
        containers  = [{ name = "app", image = "nginx:1.${var.v}", resources = { limits = { cpu = "1", memory = "1Gi" }, requests = { cpu = "1" } } }]
        tolerations = [{ key = "spot", operator = "Exists" }]
      }
    }
  }
  resource "kubernetes_manifest" "service" {
    manifest = {
      apiVersion = "v1"
      kind       = "Service"
      metadata   = { name = "app", namespace = var.ns }
      spec = { clusterIP = "", ports = [{ port = 80, targetPort = 8080, name = "web${var.v}" }], publishNotReadyAddresses = false }
    }
  }
steps:
  - {apply: ok, hides: differs from}
  - {plan: empty}
  - {apply: ok, v: 2, hides: replaced|differs from}
  - {plan: empty}
  - {patch: {spec: {template: {spec: {automountServiceAccountToken: null}}}}, as: person, manager: kubectl-edit, type: merge}
  - {plan: changes, shows: automountServiceAccountToken}
  - {apply: ok}
  - {patch: {spec: {template: {spec: {hostNetwork: true}}}}, as: person, manager: kubectl-edit, type: merge}
  - {plan: changes, shows: hostNetwork}
