about: Plain Terraform has taken ownership of an injected label and of the record; wrapped updates keep the label.
object: widget/app
webhooks:
  - resources: [widgets]
    operations: [CREATE]
    edits:
      - {set: /metadata/labels/created-by, value: deployer}
terraform: |
  resource "kubernetes_manifest" "app" {
    manifest = {
      apiVersion = "example.com/v1"
      kind       = "Widget"
      metadata   = { name = "app", namespace = var.ns, labels = { team = "web" } }
      spec = { size = tonumber(var.v) }
    }
  }
steps:
  - {apply: ok, stock: true}
  - {apply: ok, v: 2, stock: true}
  - {plan: empty}
  - {apply: ok, v: 3}
  - {plan: empty}
  - {live: {/metadata/labels/created-by: deployer}}
  - {plan: empty, stock: true}
  - {apply: ok, v: 4, stock: true}
  - {plan: empty}
