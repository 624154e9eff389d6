about: A webhook swaps a value for a reference and a volume for another kind, in a typed resource and a manifest; deleting the reference shows.
object: deployment/app
webhooks:
  - resources: [deployments]
    edits:
      - {remove: /spec/template/spec/containers/name=app/env/name=PASSWORD/value}
      - {set: /spec/template/spec/containers/name=app/env/name=PASSWORD/valueFrom, value: {secretKeyRef: {name: vault, key: password}}}
      - {remove: /spec/template/spec/volumes/name=cache/hostPath}
      - {set: /spec/template/spec/volumes/name=cache/emptyDir, value: {}}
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
          container {
            name  = "app"
            image = "nginx:1.${var.v}"
            env {
              name  = "PASSWORD"
              value = "vault:password"
            }
          }
          volume {
            name = "cache"
            host_path {
              path = "/cache"
            }
          }
        }
      }
    }
  }
  resource "kubernetes_manifest" "app" {
    manifest = {
      apiVersion = "apps/v1"
      kind       = "Deployment"
      metadata   = { name = "applied", namespace = var.ns }
      spec = {
        selector = { matchLabels = { app = "app" } }
        template = {
          metadata = { labels = { app = "app" } }
          spec = {
            containers = [{ name = "app", image = "nginx:1.${var.v}", env = [{ name = "PASSWORD", value = "vault:password" }] }]
            volumes    = [{ name = "cache", hostPath = { path = "/cache" } }]
          }
        }
      }
    }
  }
steps:
  - {apply: ok, hides: differs from}
  - {plan: empty}
  - {apply: ok, v: 2, hides: replaced|differs from}
  - {plan: empty}
  - {webhook: 0, edits: []}
  - {patch: [{op: remove, path: /spec/template/spec/containers/0/env/0/valueFrom}], as: person, manager: kubectl-edit, type: json}
  - {plan: changes, shows: 'vault:password'}
