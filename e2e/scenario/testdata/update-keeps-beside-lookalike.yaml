about: A person adds an element like one that admission had removed. Undoing that keeps the injections beside it.
object: ingress/app
webhooks:
  - resources: [ingresses]
    operations: [CREATE]
    edits:
      - {set: /spec/tls, value: [{hosts: [a.example.com], secretName: a}]}
      - {append: /spec/tls, value: {hosts: [injected.example.com], secretName: injected}}
terraform: |
  resource "kubernetes_ingress_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    spec {
      rule {
        host = "a.example.com"
      }
      dynamic "tls" {
        for_each = ["c", "a"]
        content {
          hosts       = ["${tls.value}.example.com"]
          secret_name = tls.value
        }
      }
    }
  }
steps:
  - {apply: ok}
  - {patch: [{op: add, path: /spec/tls/-, value: {hosts: [c.example.com], secretName: mine}}], type: json, as: person, manager: kubectl-edit}
  - {apply: ok, shows: mine}
  - {live: {/spec/tls/secretName=injected/hosts: [injected.example.com], /spec/tls/secretName=mine: null}}
  - {plan: empty}
