about: The webhook removes fields, and edits lists and objects in a part that has no schema.
object: widget/app
webhooks:
  - resources: [widgets]
    edits:
      - {remove: /spec/channel}
      - {remove: /spec/parameters/debug}
      - {remove: /spec/settings/legacy}
      - {remove: /spec/requirements}
      - {append: /spec/settings/steps, value: {run: audit, retries: 3}}
      - {set: /spec/settings/limits/cpu, value: 4}
      - {default: /spec/settings/tls, value: {enabled: false}}
      - {stamp: /spec/parameters/request}
terraform: |
  resource "kubernetes_manifest" "app" {
    manifest = {
      apiVersion = "example.com/v1"
      kind       = "Widget"
      metadata   = { name = "app", namespace = var.ns }
      spec = {
        channel      = "beta"
        requirements = []
        parameters   = { debug = "on", release = var.v }
        settings     = { legacy = { on = true }, steps = [{ run = "build" }, "test"], limits = { cpu = 1 } }
      }
    }
  }
steps:
  - {apply: ok, hides: differs from}
  - {plan: empty}
  - {apply: ok, v: 2, hides: replaced|differs from}
  - {plan: empty}
  - {patch: {spec: {settings: {tls: {enabled: true}}}}, as: person, manager: kubectl-edit, type: merge}
  - {plan: changes, shows: enabled}
