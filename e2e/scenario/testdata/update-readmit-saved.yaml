about: A saved readmission renews a sidecar that is injected only on creation, and removes a retired webhook's label, without the variable.
webhooks:
  - resources: [deployments]
    operations: [CREATE]
    edits: [{append: /spec/template/spec/containers, value: {name: proxy, image: 'proxy:1'}}]
  - resources: [deployments, widgets]
    edits: [{set: /metadata/labels/retired, value: soon}]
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
  resource "kubernetes_manifest" "widget" {
    manifest = {
      apiVersion = "example.com/v1"
      kind       = "Widget"
      metadata   = { name = "app", namespace = var.ns, labels = { team = "web" } }
      spec       = { size = 1 }
    }
  }
  resource "kubernetes_config_map_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    data = { release = var.v }
  }
steps:
  - {apply: ok}
  - {plan: empty, env: {HOOKTRAIL_READMIT: '1'}, hides: Warning}
  - {webhook: 0, edits: [{append: /spec/template/spec/containers, value: {name: proxy, image: 'proxy:2'}}]}
  - {webhook: 1, edits: []}
  - {plan: empty, dry_runs: 0}
  - {plan: changes, env: {HOOKTRAIL_READMIT: '1'}, args: [-out=saved], shows: '3 to change.*drops metadata.labels.retired', writes: 0}
  - {apply: ok, args: [saved], hides: differs from}
  - {object: deployment/app, live: {/spec/template/spec/containers/name=proxy/image: 'proxy:2', /metadata/labels: null}}
  - {object: deployment/applied, live: {/spec/template/spec/containers/name=proxy/image: 'proxy:2', /metadata/labels: null}}
  - {object: widget/app, live: {/metadata/labels: {team: web}}}
  - {plan: empty, env: {HOOKTRAIL_READMIT: '1'}}
  - {apply: ok, v: 2}
  - {object: deployment/applied, live: {/spec/template/spec/containers/name=proxy/image: 'proxy:2'}}
  - {plan: empty}
