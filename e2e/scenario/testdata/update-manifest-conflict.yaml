about: A person changes what a manifest sets. Without force_conflicts, the apply still fails.
object: deployment/applied
webhooks:
  - resources: [deployments]
    edits: [{append: /spec/template/spec/containers, value: {name: proxy, image: 'proxy:1'}}]
terraform: |
  resource "kubernetes_manifest" "applied" {
    manifest = {
      apiVersion = "apps/v1"
      kind       = "Deployment"
      metadata   = { name = "applied", namespace = var.ns }
      spec = {
        replicas = 1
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
  - {patch: {spec: {replicas: 5}}, as: person, manager: kubectl-edit}
  - {apply: fails, v: 2, shows: 'spec.replicas: set by "kubectl-edit".*conflict'}
  - {live: {/spec/replicas: 5, /spec/template/spec/containers/name=proxy/image: 'proxy:1'}}
