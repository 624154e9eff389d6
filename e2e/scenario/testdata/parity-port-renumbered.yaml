about: A manifest changes the number of a port. Its target stays, as the plan shows and as plain Terraform leaves it.
object: service/app
terraform: |
  resource "kubernetes_manifest" "app" {
    manifest = {
      apiVersion = "v1"
      kind       = "Service"
      metadata   = { name = "app", namespace = var.ns }
      spec       = { ports = [{ name = "web", port = 80 + var.v }, { name = "admin-${var.v}", port = 90 + var.v }] }
    }
  }
steps:
  - {apply: ok}
  - {apply: ok, v: 2, hides: known after apply|Warning}
  - live: {/spec/ports/0/port: 82, /spec/ports/0/targetPort: 81, /spec/ports/1/port: 92, /spec/ports/1/targetPort: 91}
  - {plan: empty}
