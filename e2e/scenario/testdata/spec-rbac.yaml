about: Rules and subjects are injected in front of, and into, those that the provider patches by position.
object: clusterrole/$ns
webhooks:
  - resources: [clusterroles, roles]
    operations: [CREATE]
    edits:
      - {append: /rules/0/verbs, value: watch}
      - {prepend: /rules, value: {apiGroups: [''], resources: [events], verbs: [patch, create]}}
  - resources: [rolebindings]
    operations: [CREATE]
    edits:
      - {prepend: /subjects, value: {kind: Group, name: auditors}}
terraform: |
  resource "kubernetes_cluster_role_v1" "app" {
    metadata {
      name      = var.ns
    }
    rule {
      api_groups = [""]
      resources  = ["pods"]
      verbs      = ["get"]
    }
    rule {
      api_groups = var.v == "1" ? ["batch"] : ["apps"]
      resources  = var.v == "1" ? ["jobs"] : ["deployments"]
      verbs      = var.v == "1" ? ["get"] : ["list", "delete"]
    }
  }
  resource "kubernetes_role_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    rule {
      api_groups = [""]
      resources  = ["pods", "things${var.v}"]
      verbs      = ["get", "list"]
    }
  }
  resource "kubernetes_role_binding_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    role_ref {
      api_group = "rbac.authorization.k8s.io"
      kind      = "Role"
      name      = "app"
    }
    subject {
      kind = "User"
      name = "user${var.v}"
    }
  }
steps:
  - {apply: ok}
  - {plan: empty}
  - {apply: ok, v: 2, hides: replaced}
  - {plan: empty}
  - {live: {/rules/0/resources: [events], /rules/1/verbs: [get, watch], /rules/2/verbs: [list, delete]}}
  - {patch: [{op: add, path: /rules/0/verbs/-, value: escalate}], as: person, manager: kubectl-edit, type: json}
  - {plan: changes, shows: escalate}
