# The released relay spells out the flags of each injected security context when it updates a pod template.
# Version 2 changes the image, 3 the replica count, and 4 the image again.
object: deployment/app
webhooks:
  - resources: [deployments]
    edits:
      - {default: /spec/template/spec/containers/name=app/securityContext/capabilities, value: {drop: [ALL]}}
  - resources: [deployments]
    operations: [CREATE]
    edits:
      - {append: /spec/template/spec/containers, value: {name: proxy, image: 'proxy:1', securityContext: {runAsUser: 1337}}}
terraform: |
  resource "kubernetes_deployment_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    wait_for_rollout = false
    spec {
      replicas = var.v < 3 ? 1 : 2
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
            image = "nginx:1.${var.v == "3" ? "2" : var.v}"
          }
        }
      }
    }
  }
