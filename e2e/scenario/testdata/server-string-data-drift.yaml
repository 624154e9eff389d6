about: A webhook rewrites one key of stringData and adds another; a hand edit shows without its value.
object: secret/app
webhooks:
  - resources: [secrets]
    edits:
      - {set: /data/token, value: cmVzb2x2ZWQ=}
      - {set: /data/ca, value: Y2E=}
terraform: |
  resource "kubernetes_manifest" "app" {
    manifest = {
      apiVersion = "v1"
      kind       = "Secret"
      metadata   = { name = "app", namespace = var.ns }
      data       = { user = base64encode("me") }
      stringData = { token = "vault:${var.v}", password = "pass" }
    }
  }
steps:
  - {apply: ok, hides: differs from}
  - {plan: empty}
  - {apply: ok, v: 2, hides: replaced|differs from}
  - {plan: empty}
  - {patch: {data: {password: aGFja2Vk}}, as: person, manager: kubectl-edit, type: merge}
  - {plan: changes, shows: password, hides: aGFja2Vk|hacked}
