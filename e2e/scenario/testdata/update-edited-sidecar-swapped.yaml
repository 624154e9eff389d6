about: A webhook swaps a container for a sidecar, which a person edits. The apply gives state the container as configured, with the provider's defaults.
object: deployment/app
webhooks:
  - resources: [deployments]
    edits:
      - {set: /spec/template/spec/containers, value: [{name: app, image: 'nginx:1.1'}], when: /spec/template/spec/containers/name=debug}
      - {append: /spec/template/spec/containers, value: {name: proxy, image: 'proxy:1', resources: {limits: {cpu: 100m}}}}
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
          container {
            name  = "debug"
            image = "busybox:1"
          }
        }
      }
    }
  }
steps:
  - {apply: ok}
  - {plan: empty}
  - {patch: {spec: {template: {spec: {containers: [{name: proxy, image: 'edited:1'}]}}}}, as: person, manager: kubectl-set, type: strategic}
  - {apply: ok, shows: edited}
  - live: {/spec/template/spec/containers/1/image: 'proxy:1', /spec/template/spec/containers/2: null}
  - {plan: empty}
