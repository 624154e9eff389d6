about: The injector of an old manifest has moved on, so nothing explains its sidecar. That shows, and one apply brings the new one.
object: deployment/app
applied_before_install: true
webhooks:
  - resources: [deployments]
    edits:
      - {append: /spec/template/spec/containers, value: {name: proxy, image: 'proxy:1'}}
terraform: |
  resource "kubernetes_manifest" "app" {
    computed_fields = var.v == "1" ? ["metadata.labels", "metadata.annotations", "spec.template.spec.containers"] : null
    manifest = {
      apiVersion = "apps/v1"
      kind       = "Deployment"
      metadata   = { name = "app", namespace = var.ns, annotations = { owner = "web" } }
      spec = {
        selector = { matchLabels = { app = "app" } }
        template = {
          metadata = { labels = { app = "app" } }
          spec     = { containers = [{ name = "app", image = "nginx:1" }] }
        }
      }
    }
  }
steps:
  - {webhook: 0, edits: [{append: /spec/template/spec/containers, value: {name: proxy, image: 'proxy:2'}}]}
  - {plan: empty, dry_runs: 0}
  - {apply: ok, v: 2, shows: 'proxy:1', hides: differs from}
  - {live: {/spec/template/spec/containers/name=proxy/image: 'proxy:2'}}
  - {plan: empty}
