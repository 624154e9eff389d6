about: A webhook's label is a diff for plain Terraform and none under hooktrail, where a hand edit still shows.
object: configmap/app
webhooks:
  - resources: [configmaps]
    edits:
      - {set: /metadata/labels/cost-center, value: '42'}
terraform: |
  resource "kubernetes_config_map_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
  }
steps:
  - {apply: ok}
  - {plan: changes, stock: true, shows: cost-center}
  - {plan: empty}
  - {patch: {metadata: {labels: {debug: 'on'}}}, as: person, manager: kubectl-edit}
  - {plan: changes, shows: '"debug"', hides: cost-center}
