about: The new image is not known until apply. The plan still names the sidecar that will change.
webhooks:
  - resources: [deployments]
    edits: [{append: /spec/template/spec/containers, value: {name: proxy, image: 'proxy:1'}}, {prefix: /spec/template/spec/containers/name=app/image, value: mirror.example.com/}]
terraform: |
  resource "terraform_data" "image" {
    input = "nginx:1.${var.v}"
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
            image = terraform_data.image.output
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
            containers = [{ name = "app", image = terraform_data.image.output }]
          }
        }
      }
    }
  }
steps:
  - {apply: ok}
  - {webhook: 0, edits: [{append: /spec/template/spec/containers, value: {name: proxy, image: 'proxy:2'}}, {prefix: /spec/template/spec/containers/name=app/image, value: mirror.example.com/}]}
  - {plan: changes, v: 2, shows: 'name=proxy..image.*name=proxy..image', hides: 'name=app..image'}
  - {apply: ok, hides: differs from}
  - {object: deployment/app, live: {/spec/template/spec/containers/name=proxy/image: 'proxy:2', /spec/template/spec/containers/name=app/image: 'mirror.example.com/nginx:1.2'}}
  - {plan: empty}
