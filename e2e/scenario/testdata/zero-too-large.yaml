about: The object is too large for a snapshot, and a webhook rewrites one of its keys.
object: configmap/app
webhooks:
  - resources: [configmaps]
    edits: [{prefix: /data/release, value: v}]
terraform: |
  resource "kubernetes_config_map_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    data = merge({ release = var.v }, [for a in range(4) : { for b in range(1000) : "key-${a}-${b}" => "${sha512("${a}-${b}")}${sha256("${b}")}" }]...)
  }
steps:
  - {apply: ok}
  - {plan: empty, dry_runs: 0}
  - {patch: {data: {release: edited}}, as: person, manager: kubectl-edit}
  - {plan: changes, shows: vedited}
