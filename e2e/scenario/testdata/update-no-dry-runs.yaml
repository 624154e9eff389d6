about: With dry runs switched off none is sent, and the old sidecar stays.
webhooks:
  - resources: [deployments]
    edits: [{append: /spec/template/spec/containers, value: {name: proxy, image: 'proxy:1'}}]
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
            containers = [{ name = "app", image = "nginx:1.${var.v}" }]
          }
        }
      }
    }
  }
steps:
  - {apply: ok}
  - {webhook: 0, edits: [{append: /spec/template/spec/containers, value: {name: proxy, image: 'proxy:2'}}]}
  - {apply: ok, v: 2, env: {HOOKTRAIL_NO_DRY_RUNS: '1'}, dry_runs: 0}
  - {object: deployment/app, live: {/spec/template/spec/containers/name=proxy/image: 'proxy:1', /spec/template/spec/containers/name=app/image: 'nginx:1.2'}}
  - {object: deployment/applied, live: {/spec/template/spec/containers/name=proxy/image: 'proxy:1'}}
  - {plan: empty}
