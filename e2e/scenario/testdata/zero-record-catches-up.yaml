about: An update that only removes a field gives an old object its record, and a later update during an outage does not erase it.
applied_before_install: true
webhooks:
  - resources: [deployments]
    edits: [{default: /metadata/labels/cost-center, value: '42'}]
terraform: |
  resource "kubernetes_deployment_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
      annotations = var.v == "1" ? { old = "yes" } : {}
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
      metadata   = { name = "applied", namespace = var.ns, annotations = { owner = "web" } }
      spec = {
        selector = { matchLabels = { app = "applied" } }
        template = {
          metadata = { labels = { app = "applied" } }
          spec = {
            containers = [{ name = "app", image = "nginx:1.${var.v}" }]
          }
        }
      }
    }
  }
steps:
  - {apply: ok, v: 2}
  - {hooktrail: [audit, -n, $ns], shows: 'app\b.*cost-center.*applied.*cost-center'}
  - {recorder: down}
  - {apply: ok, v: 3}
  - {recorder: up}
  - {hooktrail: [audit, -n, $ns], shows: 'applied.*cost-center'}
  - {plan: empty, dry_runs: 0}
