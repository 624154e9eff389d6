about: Injected Secret keys survive an update of binary and plain data, and a hand edit of either kind of key shows.
object: secret/app
webhooks:
  - resources: [secrets]
    operations: [CREATE]
    edits:
      - {set: /data/ca, value: aW5qZWN0ZWQ=}
  - resources: [secrets]
    edits:
      - {prefix: /data/blob, value: QUJD}
terraform: |
  resource "kubernetes_secret_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    data        = { release = var.v }
    binary_data = { blob = "AAEC" }
  }
steps:
  - {apply: ok}
  - {plan: empty}
  - {apply: ok, v: 2, hides: replaced}
  - {plan: empty}
  - {live: {/data/ca: aW5qZWN0ZWQ=, /data/blob: QUJDAAEC}}
  - {patch: {data: {blob: BBBB}}, as: person, manager: kubectl-edit, type: merge}
  - {plan: changes}
  - {apply: ok}
  - {plan: empty}
  - {patch: {data: {ca: b3RoZXI=}}, as: person, manager: kubectl-edit, type: merge}
  - {plan: changes}
