about: An old Pod cannot be updated without its token volume. A label that is injected only on updates is still explained.
object: pod/app
applied_before_install: true
webhooks:
  - resources: [pods]
    operations: [CREATE]
    edits: [{prepend: /spec/containers, value: {name: proxy, image: 'proxy:1'}}]
  - resources: [pods]
    operations: [UPDATE]
    edits: [{set: /metadata/labels/updated, value: 'yes'}]
terraform: |
  resource "kubernetes_pod_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
      labels    = { release = var.v }
    }
    target_state = ["Pending"]
    spec {
      container {
        name  = "app"
        image = "nginx:1"
      }
    }
  }
steps:
  - {patch: {metadata: {labels: {release: '1'}}}, as: person, manager: kubectl-label}
  - {live: {/metadata/labels/updated: 'yes'}}
  - {plan: empty, hides: Warning}
  - {apply: ok, v: 2, hides: 'replaced|Warning', unchanged: [/spec]}
  - {plan: empty, dry_runs: 0}
