about: Injectors arrive after the object, and one acts only on creation. The audit and --readmit find what the object lacks.
object: deployment/app
webhooks:
  - {resources: [deployments], operations: [CREATE], edits: []}
  - {resources: [deployments], edits: []}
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
  - {hooktrail: [audit, -n, $ns, --stale], shows: Nothing is stale}
  - {plan: empty, env: {HOOKTRAIL_READMIT: '1'}}
  - webhook: 0
    edits:
      - {append: /spec/template/spec/containers, value: {name: proxy, image: 'proxy:1'}}
      - {prefix: /spec/template/spec/containers/name=app/image, value: mirror.example.com/}
  - {webhook: 1, edits: [{set: /metadata/labels/cost-center, value: '42'}]}
  - {plan: empty}
  - {hooktrail: [audit, -n, $ns, --stale], exit: 2, shows: '(?=.*name=proxy[^\n]*lacking)(?=.*cost-center)(?=.*\.image)(?=.*--readmit)'}
  - {apply: ok, env: {HOOKTRAIL_READMIT: '1'}, shows: 'name=proxy\] with the image "proxy:1".*restart'}
  - live:
      /spec/template/spec/containers/name=proxy/image: proxy:1
      /spec/template/spec/containers/name=app/image: mirror.example.com/nginx:1
      /metadata/labels/cost-center: '42'
  - {plan: empty, env: {HOOKTRAIL_READMIT: '1'}}
  - {plan: empty}
  - {hooktrail: [audit, -n, $ns, --stale], shows: Nothing is stale}
