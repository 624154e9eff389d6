about: Each resource that has drifted names the fields and their managers, but no Secret's value. A manifest tells what computed_fields hides.
terraform: |
  resource "kubernetes_config_map_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
      labels    = { team = "web" }
    }
    data = { release = var.v }
  }
  resource "kubernetes_secret_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    data = { password = "vault:path-${var.v}" }
  }
  resource "kubernetes_manifest" "applied" {
    manifest = {
      apiVersion = "v1"
      kind       = "ConfigMap"
      metadata   = { name = "applied", namespace = var.ns, labels = { team = "web" } }
      data       = { release = var.v }
    }
  }
steps:
  - {apply: ok}
  - {plan: changes, v: 2, hides: Warning, dry_runs: 3}
  - {object: configmap/applied, patch: {metadata: {labels: {team: other, debug: 'on'}}}, as: person, manager: kubectl-label}
  - {plan: empty, v: 1, shows: 'leaves out edits to ConfigMap.*labels.debug: set by "kubectl-label".*labels.team: set by'}
  - {object: secret/app, patch: {stringData: {password: hunter2}}, as: person, manager: kubectl-edit}
  - {plan: changes, shows: 'Secret \S+ has drifted.*data.password: set by "kubectl-edit"', hides: 'hunter2|aHVudGVyMg|extraControllers'}
  - {object: configmap/app, patch: {metadata: {labels: {team: null}}, data: {extra: '1'}}, as: pipeline, manager: operator}
  - {plan: changes, shows: 'data.extra: set by "operator".*labels.team: removed.*extraControllers'}
  - {object: configmap/applied, patch: {data: {release: edited}}, as: person, manager: kubectl-edit}
  - {plan: changes, shows: 'applied has drifted.*data.release: set by "kubectl-edit"'}
