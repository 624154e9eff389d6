about: A person edits a sidecar that stands first. The apply removes it, and does not give its limits to the container that moves up.
object: deployment/app
webhooks:
  - resources: [deployments]
    operations: [CREATE]
    edits: [{prepend: /spec/template/spec/containers, value: {name: proxy, image: 'proxy:latest', resources: {limits: {cpu: 100m}}}}]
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
steps:
  - {apply: ok}
  - {patch: {spec: {template: {spec: {containers: [{name: proxy, image: 'edited:1'}]}}}}, as: person, manager: kubectl-set, type: strategic}
  - {apply: ok, shows: edited}
  - live: {/spec/template/spec/containers/0/resources: {}, /spec/template/spec/containers/0/imagePullPolicy: IfNotPresent, /spec/template/spec/containers/1: null}
  - {plan: empty}
