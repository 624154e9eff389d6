about: A user who may only read sees an old object's injections, and why. Once they are accepted, that user's plan is clean.
object: deployment/app
applied_before_install: true
webhooks:
  - resources: [deployments]
    operations: [CREATE]
    edits: [{append: /spec/template/spec/containers, value: {name: proxy, image: 'proxy:1'}}, {prefix: /spec/template/spec/containers/name=app/image, value: mirror.example.com/}]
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
    computed_fields = var.v == "1" ? ["metadata.labels", "metadata.annotations", "spec.template.spec.containers"] : null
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
          }
        }
      }
    }
  }
steps:
  - {plan: changes, as: reader, shows: 'proxy.*could not be asked about Deployment.*forbidden'}
  - {plan: changes, env: {HOOKTRAIL_NO_DRY_RUNS: '1'}, dry_runs: 0}
  - {plan: empty, writes: 0, hides: Warning}
  - {plan: empty, env: {HOOKTRAIL_ACCEPT: '1'}, writes: 0, shows: '2 accepted and 0 offered'}
  - {plan: empty, as: reader, dry_runs: 0}
  - {apply: ok, v: 2, hides: 'proxy|differs from'}
  - {live: {/spec/template/spec/containers/name=proxy/image: 'proxy:1'}}
  - {object: deployment/applied, live: {/spec/template/spec/containers/name=proxy/image: 'proxy:1', /spec/template/spec/containers/name=app/image: 'mirror.example.com/nginx:1'}}
  - {plan: empty, as: reader, dry_runs: 0}
