about: Under ignore_changes, references get a sidecar, a rewritten image, a false flag and a removed value, and updates leave them alone.
object: deployment/app
webhooks:
  - resources: [deployments]
    operations: [CREATE]
    edits:
      - {prepend: /spec/template/spec/containers, value: {name: proxy, image: "proxy:1"}}
      - {prefix: /spec/template/spec/containers/name=app/image, value: mirror/}
      - {append: /spec/template/spec/containers/name=app/args, value: --trace}
      - {set: /spec/template/spec/containers/name=app/securityContext/allowPrivilegeEscalation, value: false}
      - {remove: /spec/template/spec/nodeSelector/disk}
terraform: |
  resource "kubernetes_deployment_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    wait_for_rollout = false
    lifecycle {
      ignore_changes = [spec[0].template[0].spec[0].container, spec[0].template[0].spec[0].node_selector]
    }
    spec {
      selector {
        match_labels = { app = "app" }
      }
      template {
        metadata {
          labels = { app = "app", release = var.v }
        }
        spec {
          node_selector = { disk = "ssd", pool = "web" }
          container {
            name  = "app"
            image = "nginx:${var.v}"
            args  = ["serve"]
          }
        }
      }
    }
  }
  locals {
    pod   = kubernetes_deployment_v1.app.spec[0].template[0].spec[0]
    flags = local.pod.container[*].security_context[*].allow_privilege_escalation
  }
  output "seen" {
    value = join(" ", flatten(["seen:", local.pod.container[*].image, local.pod.container[*].args, keys(local.pod.node_selector), local.flags, "."]))
  }
steps:
  - {apply: ok}
  - {apply: ok, shows: 'seen: proxy:1 mirror/nginx:1 serve --trace pool false \.'}
  - {plan: empty}
  - {apply: ok, v: 2, shows: 'seen: proxy:1 mirror/nginx:1 serve --trace pool false \.', hides: Warning}
  - live:
      /spec/template/metadata/labels/release: "2"
      /spec/template/spec/containers/0/image: proxy:1
      /spec/template/spec/containers/1/image: mirror/nginx:1
      /spec/template/spec/containers/1/args: [serve, --trace]
      /spec/template/spec/nodeSelector: {pool: web}
  - {plan: empty}
