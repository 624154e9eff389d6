about: The sidecar has fields that the resource has no attribute for; it is hidden, and an update keeps them.
object: deployment/app
webhooks:
  - resources: [deployments]
    edits:
      - {append: /spec/template/spec/containers, value: {name: proxy, image: 'proxy:1', securityContext: {appArmorProfile: {type: RuntimeDefault}}, resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]}}
      - {default: /spec/template/spec/containers/name=app/securityContext/appArmorProfile, value: {type: RuntimeDefault}}
      - {default: /spec/template/spec/hostUsers, value: false}
terraform: |
  resource "kubernetes_deployment" "app" {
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
steps:
  - {apply: ok}
  - {plan: empty}
  - {webhook: 0, edits: []}
  - {apply: ok, v: 2, hides: is injected, unchanged: [/spec/template/spec/containers/name=proxy, /spec/template/spec/hostUsers]}
  - {plan: empty}
