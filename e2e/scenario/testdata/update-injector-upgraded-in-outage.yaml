about: A webhook swaps one argument for another. Its new version lands while the recorder is down, which is no edit.
object: deployment/app
webhooks:
  - resources: [deployments]
    edits:
      - {set: /spec/template/spec/containers/name=app/args, value: [serve, --proxy=1]}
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
            args  = ["serve", "--audit"]
          }
        }
      }
    }
  }
steps:
  - {apply: ok}
  - {recorder: down}
  - webhook: 0
    edits:
      - {set: /spec/template/spec/containers/name=app/args, value: [serve, --proxy=2]}
  - {apply: ok, v: 2}
  - {live: {/spec/template/spec/containers/name=app/args: [serve, --proxy=2]}}
  - {plan: empty}
  - {recorder: up}
  - {patch: {spec: {paused: true}}, type: merge, as: person, manager: kubectl-edit}
  - {patch: {spec: {paused: false}}, type: merge, as: person, manager: kubectl-edit}
  - {plan: empty}
  - {webhook: 0, edits: []}
  - {patch: {spec: {template: {spec: {containers: [{name: app, args: [serve]}]}}}}, type: strategic, as: person, manager: kubectl-edit}
  - {plan: changes, shows: --audit}
