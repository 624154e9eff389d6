about: A webhook resolves every value to the same one, and a wrapped apply of a new value is refused. The change is still due.
object: secret/app
webhooks:
  - resources: [secrets]
    edits: [{set: /data/password, value: cmVzb2x2ZWQ=}]
terraform: |
  resource "kubernetes_secret_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    data = { password = "vault:path-${var.v}" }
  }
steps:
  - {apply: ok}
  - {deny: 'true'}
  - {apply: fails, v: 2, hides: 'path-2|cmVzb2x2ZWQ'}
  - {deny: null}
  - {plan: changes, args: [-refresh=false]}
  - {plan: changes}
  - {apply: ok}
  - {plan: empty}
