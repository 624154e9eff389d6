about: 'A webhook that comes later rewrites an argument that a person added: still drift.'
object: deployment/app
webhooks:
  - resources: [deployments]
    edits:
      - {default: /metadata/labels/seen, value: "yes"}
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
            args  = ["--serve"]
          }
        }
      }
    }
  }
steps:
  - {apply: ok}
  - {patch: [{op: add, path: /spec/template/spec/containers/0/args/-, value: --debug}], as: person, manager: kubectl-edit, type: json}
  - {webhook: 0, edits: [{set: /spec/template/spec/containers/name=app/args, value: [--serve, --debug=true]}]}
  - {patch: {metadata: {labels: {phase: ready}}}, as: controller, manager: operator, type: merge}
  - {plan: changes, shows: debug=true}
