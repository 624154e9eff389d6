about: A controller updates its own keys and adds a finalizer, beside configured annotations; plain Terraform sees no record before that.
object: widget/app
terraform: |
  resource "kubernetes_manifest" "app" {
    computed_fields = ["spec.version"]
    manifest = {
      apiVersion = "example.com/v1"
      kind       = "Widget"
      metadata   = { name = "app", namespace = var.ns, annotations = { owner = "web" }, finalizers = ["example.com/mine"] }
      spec = { size = tonumber(var.v) }
    }
  }
steps:
  - {apply: ok}
  - {plan: empty, stock: true}
  - {patch: {metadata: {annotations: {phase: one}, finalizers: [example.com/mine, example.com/cleanup]}}, as: controller, manager: operator, type: merge}
  - {patch: {metadata: {annotations: {phase: two}}}, as: controller, manager: operator, type: merge}
  - {plan: empty}
  - {apply: ok, v: 2}
  - {plan: empty}
  - {live: {/metadata/annotations/phase: two, /metadata/finalizers/1: example.com/cleanup}}
  - {patch: {metadata: {annotations: {phase: three}}}, as: person, manager: kubectl-edit, type: merge}
  - {plan: changes, shows: three}
