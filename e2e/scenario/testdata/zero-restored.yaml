about: A backup brought the objects back, injections and all, under its own field manager. They are imported.
existing:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: app}
    spec:
      selector: {matchLabels: {app: app}}
      template: {metadata: {labels: {app: app}}, spec: {containers: [{name: app, image: 'nginx:1.1'}, {name: proxy, image: 'proxy:1'}]}}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: applied}
    spec:
      selector: {matchLabels: {app: applied}}
      template: {metadata: {labels: {app: applied}}, spec: {containers: [{name: app, image: 'nginx:1.1'}, {name: proxy, image: 'proxy:1'}]}}
webhooks:
  - resources: [deployments]
    operations: [CREATE]
    edits: [{append: /spec/template/spec/containers, value: {name: proxy, image: 'proxy:1'}}]
terraform: |
  import {
    to = kubernetes_deployment_v1.app
    id = "${var.ns}/app"
  }
  import {
    to = kubernetes_manifest.applied
    id = "apiVersion=apps/v1,kind=Deployment,namespace=${var.ns},name=applied"
  }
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
    field_manager {
      force_conflicts = true
    }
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
  - {apply: ok, hides: 'differs from|- container'}
  - {plan: empty, dry_runs: 0}
  - {apply: ok, v: 2}
  - {object: deployment/app, live: {/spec/template/spec/containers/name=proxy/image: 'proxy:1'}}
  - {object: deployment/applied, live: {/spec/template/spec/containers/name=proxy/image: 'proxy:1'}}
  - {plan: empty, env: {HOOKTRAIL_READMIT: '1'}}
