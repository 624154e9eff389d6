about: The sidecar of a manifest has no owner. Its new version lands in one rollout, and it goes when the manifest opts out.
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
        selector = { matchLabels = { app = "applied" } }
        template = {
          metadata = { labels = { app = "applied" }, annotations = var.v == "3" ? null : { inject = "yes" } }
          spec = {
            containers = [{ name = "app", image = "nginx:1.${var.v}" }]
          }
        }
      }
    }
  }
steps:
  - {apply: ok}
  - {wait: 'jsonpath={.status.observedGeneration}=1'}
  - {webhook: 0, edits: [{append: /spec/template/spec/containers, value: {name: proxy, image: 'proxy:2'}, when: /spec/template/metadata/annotations/inject}]}
  - {plan: changes, v: 2, shows: 'changes spec.template.spec.containers.name=proxy..image', writes: 0}
  - {apply: ok, hides: differs from}
  - {live: {/spec/template/spec/containers/name=proxy/image: 'proxy:2'}}
  - {wait: 'jsonpath={.metadata.annotations.deployment\.kubernetes\.io/revision}=2'}
  - {plan: empty, as: reader, dry_runs: 0}
  - {apply: ok, v: 3, shows: 'drops spec.template.spec.containers.name=proxy', hides: differs from}
  - {live: {/spec/template/spec/containers/name=proxy: null}}
  - {plan: empty}
