about: A plain apply gives a name-only Secret's injected keys to before-first-apply. They stay recorded and can be readmitted, and a person's key still conflicts.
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
    }, { for key, value in { data = { theirs = "Yw==" } } : key => value if var.v == "3" })
  }
steps:
  - {apply: ok}
  - {patch: {data: {theirs: Yg==}}, as: person, manager: kubectl-edit}
  - {apply: ok, stock: true, v: 2}
  - {patch: {metadata: {labels: {other: x}}}, as: person, manager: kubectl-label}
  - {hooktrail: [explain, secret/app, -n, $ns], shows: '1 recorded, 0 changed since'}
  - {webhook: 0, edits: []}
  - {apply: ok, env: {HOOKTRAIL_READMIT: "1"}, shows: data.token}
  - {live: {/data/token: null, /data/theirs: Yg==}}
  - {apply: fails, v: 3, shows: before-first-apply}
