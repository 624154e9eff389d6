about: A reference gets an injected label that ignore_changes covers. Another resource of the type does not.
object: configmap/app
webhooks:
  - resources: [configmaps]
    edits:
      - {default: /metadata/labels/cost-center, value: "42"}
      - {set: /metadata/labels/zone, value: a}
terraform: |
  resource "kubernetes_config_map_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
      labels    = { app = "app" }
    }
    data = { release = var.v }
    lifecycle { ignore_changes = [metadata[0].labels["cost-center"]] }
  }
  resource "kubernetes_config_map_v1" "other" {
    metadata {
      name      = "other"
      namespace = var.ns
      labels    = { app = "app" }
    }
  }
  output "seen" {
    value = "app: ${join(" ", values(kubernetes_config_map_v1.app.metadata[0].labels))}, other: ${join(" ", values(kubernetes_config_map_v1.other.metadata[0].labels))}."
  }
steps:
  - {apply: ok}
  - {apply: ok, shows: 'app: app 42, other: app\.'}
  - {plan: empty}
  - {webhook: 0, edits: [{default: /metadata/labels/cost-center, value: "43"}, {set: /metadata/labels/zone, value: a}]}
  - {apply: ok, v: 2, shows: 'app: app 42, other: app\.', hides: Warning}
  - {live: {/metadata/labels/cost-center: "42", /metadata/labels/zone: a, /data/release: "2"}}
  - {plan: empty}
