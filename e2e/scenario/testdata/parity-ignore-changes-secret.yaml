about: A Secret whose block cannot be told from one with ignore_changes, until state has it, gets no diff for its rewritten key.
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
  resource "kubernetes_secret_v1" "ignoring" {
    metadata {
      name      = "${var.ns}-ignoring"
      namespace = var.ns
    }
    data = { password = "vault:other" }
    lifecycle { ignore_changes = [data] }
  }
  output "seen" { value = nonsensitive("seen: ${kubernetes_secret_v1.ignoring.data.password}") }
steps:
  - {apply: ok}
  - {plan: empty, args: [-refresh=false, -target=kubernetes_secret_v1.app]}
  - {apply: ok, shows: '(?s)0 changed.*seen: resolved'}
  - {plan: empty}
  - {plan: changes, v: 2}
  - {apply: ok, shows: '1 changed'}
  - {plan: empty}
