about: An update of a label renews a sidecar. Its warning gives both images, and says that pods restart. An autoscaler's drift gets its own advice.
object: deployment/app
webhooks:
  - resources: [deployments]
    edits: [{append: /spec/template/spec/containers, value: {name: proxy, image: 'proxy:1'}}]
terraform: |
  resource "kubernetes_deployment_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
      labels    = { release = var.v }
    }
    wait_for_rollout = false
    spec {
      replicas = 1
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
            image = "nginx:1"
          }
        }
      }
    }
  }
steps:
  - {apply: ok}
  - {plan: changes, v: 2, hides: 'Warning'}
  - {webhook: 0, edits: [{append: /spec/template/spec/containers, value: {name: proxy, image: 'proxy:2'}}]}
  - {apply: ok, shows: 'name=proxy\]\.image from "proxy:1" to "proxy:2".*will restart'}
  - {patch: {spec: {replicas: 5}}, subresource: scale, as: pipeline, manager: kube-controller-manager}
  - {plan: changes, shows: policy.autoscalers, hides: extraControllers}
