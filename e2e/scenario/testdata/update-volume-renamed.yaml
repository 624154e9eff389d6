about: The sidecar mounts a volume that the configuration renames, and the injector follows.
webhooks:
  - resources: [deployments]
    edits: [{append: /spec/template/spec/containers, value: {name: proxy, image: 'proxy:1', volumeMounts: [{name: logs-1, mountPath: /logs}]}}]
terraform: |
  resource "kubernetes_deployment_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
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
          volume {
            name = "logs-${var.v}"
            empty_dir {}
          }
          container {
            name  = "app"
            image = "nginx:1"
          }
        }
      }
    }
  }
  resource "kubernetes_manifest" "applied" {
    manifest = {
      apiVersion = "apps/v1"
      kind       = "Deployment"
      metadata   = { name = "applied", namespace = var.ns }
      spec = {
        selector = { matchLabels = { app = "applied" } }
        template = {
          metadata = { labels = { app = "applied" } }
          spec = {
            containers = [{ name = "app", image = "nginx:1" }]
            volumes    = [{ name = "logs-${var.v}", emptyDir = {} }]
          }
        }
      }
    }
  }
steps:
  - {apply: ok}
  - {webhook: 0, edits: [{append: /spec/template/spec/containers, value: {name: proxy, image: 'proxy:1', volumeMounts: [{name: logs-2, mountPath: /logs}]}}]}
  - {apply: ok, v: 2, hides: differs from}
  - {object: deployment/app, live: {/spec/template/spec/containers/name=proxy/volumeMounts/0/name: logs-2}}
  - {object: deployment/applied, live: {/spec/template/spec/containers/name=proxy/volumeMounts/0/name: logs-2}}
  - {plan: empty}
