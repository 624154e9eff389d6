about: The webhook sorts a list to which the configuration adds.
object: service/app
webhooks:
  - resources: [services]
    edits:
      - {append: /spec/ports, value: {name: metrics, port: 9090}}
      - {sort: /spec/ports, value: name}
terraform: |
  resource "kubernetes_service" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    spec {
      dynamic "port" {
        for_each = slice(["web", "admin", "grpc"], 0, var.v + 1)
        content {
          name = port.value
          port = 8000 + port.key
        }
      }
    }
  }
steps:
  - {apply: ok}
  - {plan: empty}
  - {apply: ok, v: 2, hides: replaced}
  - {plan: empty}
  - {live: {/spec/ports/0/targetPort: 8001, /spec/ports/1/targetPort: 8002, /spec/ports/2/targetPort: 9090, /spec/ports/3/targetPort: 8000}}
