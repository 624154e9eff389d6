about: The configuration drops and swaps its own containers and its last label around an injected sidecar.
object: deployment/app
webhooks:
  - resources: [deployments]
    operations: [CREATE]
    edits:
      - {append: /spec/template/spec/containers, value: {name: proxy, image: 'proxy:latest', env: [{name: MODE, value: mesh}], resources: {limits: {cpu: '1'}}}}
      - {set: /metadata/labels/created-by, value: deployer}
terraform: |
  resource "kubernetes_deployment_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
      labels    = var.v == "1" ? { team = "web" } : null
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
          dynamic "container" {
            for_each = [["a", "b"], ["b"], ["c", "b", "a"]][var.v - 1]
            content {
              name  = container.value
              image = "${container.value}:1"
            }
          }
        }
      }
    }
  }
steps:
  - {apply: ok}
  - {plan: empty}
  - {apply: ok, v: 2, hides: replaced}
  - {plan: empty}
  - {apply: ok, v: 3}
  - {plan: empty}
  - live:
      /spec/template/spec/containers/1/name: b
      /spec/template/spec/containers/1/imagePullPolicy: IfNotPresent
      /spec/template/spec/containers/1/resources: {}
      /spec/template/spec/containers/3/imagePullPolicy: Always
      /spec/template/spec/containers/3/resources/limits/cpu: '1'
      /metadata/labels: {created-by: deployer}
