about: State that plain Terraform wrote holds a sidecar and a rewritten image; plans are clean, and an update shows only itself.
object: deployment/app
webhooks:
  - resources: [deployments]
    operations: [CREATE]
    edits:
      - {prepend: /spec/template/spec/containers, value: {name: proxy, image: 'proxy:1', imagePullPolicy: Always}}
      - {set: /metadata/labels/created-by, value: deployer}
      - {set: /spec/template/spec/containers/name=app/securityContext/runAsUser, value: 1000}
      - {remove: /spec/template/spec/nodeSelector/pool}
  - resources: [deployments]
    edits:
      - {prefix: /spec/template/spec/containers/name=app/image, value: mirror.example.com/}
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
            image = "nginx:1"
            env {
              name  = "RELEASE"
              value = var.v
            }
          }
          node_selector = { pool = "gpu", zone = "a" }
        }
      }
    }
  }
steps:
  - {apply: ok, stock: true}
  - {plan: empty}
  - {apply: ok, v: 2, hides: 'proxy|mirror|created-by|gpu'}
  - {plan: empty}
  - {live: {/spec/template/spec/containers/0/imagePullPolicy: Always, /spec/template/spec/containers/name=app/imagePullPolicy: IfNotPresent, /spec/template/spec/containers/name=app/env/0/value: '2', /metadata/labels/created-by: deployer}}
  - {patch: {metadata: {labels: {created-by: someone}}}, as: person, manager: kubectl-edit, type: merge}
  - {plan: changes, shows: someone}
