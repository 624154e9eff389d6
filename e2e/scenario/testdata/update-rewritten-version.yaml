about: A webhook replaces a short value in a list, on creation. The list then becomes what a new object would get, and the configuration's next value does not join it.
object: widget/app
webhooks:
  - resources: [widgets]
    operations: [CREATE]
    edits: [{set: /spec/requirements/key=release/values, value: [v9]}]
terraform: |
  resource "kubernetes_manifest" "app" {
    manifest = {
      apiVersion = "example.com/v1"
      kind       = "Widget"
      metadata   = { name = "app", namespace = var.ns }
      spec       = { requirements = [{ key = "release", values = ["v${var.v}"] }] }
    }
  }
steps:
  - {apply: ok}
  - {apply: ok, v: 2}
  - {live: {/spec/requirements/key=release/values: [v9]}}
  - {plan: empty}
