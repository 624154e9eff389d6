about: A plain apply gives a name-only Secret's injected keys to before-first-apply. They stay recorded, so that they can be taken over. A person's key still conflicts.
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
    }, { for key, value in { data = { (var.v == "3" ? "token" : "theirs") = "Yw==" } } : key => value if var.v > 2 })
  }
steps:
  - {apply: ok}
  - {patch: {data: {theirs: Yg==}}, as: person, manager: kubectl-edit}
  - {apply: ok, stock: true, v: 2}
  - {patch: {metadata: {labels: {other: x}}}, as: person, manager: kubectl-label}
  - {hooktrail: [explain, secret/app, -n, $ns], shows: '1 recorded, 0 changed since'}
  - {apply: ok, v: 3}
  - {live: {/data/token: Yw==, /data/theirs: Yg==}}
  - {apply: fails, v: 4, shows: before-first-apply}
