about: A webhook appends an argument without looking, on updates too. Each write has it once more, as it would without the recorder.
object: deployment/app
webhooks:
  - resources: [deployments]
    reinvocation: IfNeeded
    edits:
      - {push: /spec/template/spec/containers/name=app/args, value: --trace}
      - {set: /metadata/labels/late, value: 'yes', when: /metadata/labels/early}
  - resources: [deployments]
    edits: [{set: /metadata/labels/early, value: 'yes'}]
terraform: |
  resource "kubernetes_manifest" "app" {
    manifest = {
      apiVersion = "apps/v1"
      kind       = "Deployment"
      metadata   = { name = "app", namespace = var.ns, labels = { app = "app" } }
      spec = {
        selector = { matchLabels = { app = "app" } }
        template = {
          metadata = { labels = { app = "app" } }
          spec     = { containers = [{ name = "app", image = "nginx:1.${var.v}", args = ["serve"] }] }
        }
      }
    }
  }
steps:
  - {apply: ok}
  - {live: {/spec/template/spec/containers/0/args: [serve, --trace], /metadata/labels/late: 'yes'}}
  - {plan: empty}
  - {apply: ok, v: 2}
  - {live: {/spec/template/spec/containers/0/args: [serve, --trace]}}
  - {deny: "request.userInfo.username == 'agent' && has(object.metadata.selfLink)"}
  - {patch: {metadata: {annotations: {example.com/agent: up}}}, as: agent, manager: agent}
  - {live: {/spec/template/spec/containers/0/args: [serve, --trace, --trace]}}
  - {hooktrail: [doctor, -n, $ns], shows: 'reinvocation +On a creation of a Deployment[^\n]* a second call of [^\n]*harm-second-round-updates'}
