about: A name-only Secret's injected key is edited during an outage, which no owner shows. A plain apply erases the note in state, and the edit still shows.
object: secret/app
webhooks:
  - resources: [secrets]
    operations: [CREATE]
    edits:
      - {set: /data/token, value: YQ==}
terraform: |
  resource "kubernetes_manifest" "app" {
    manifest = merge({
      apiVersion = "v1"
      kind       = "Secret"
      metadata   = { name = "app", namespace = var.ns, labels = var.v == "1" ? null : { app = "app" } }
    }, { for key, value in { data = { own = "Yw==" } } : key => value if var.v == "3" })
  }
steps:
  - {apply: ok}
  - {recorder: down}
  - {patch: {data: {token: Yg==}}, as: person, manager: kubectl-edit}
  - {recorder: up}
  - {apply: ok, stock: true, v: 2}
  - {plan: changes, v: 3, shows: '- +token'}
