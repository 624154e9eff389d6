about: A webhook rewrites and strips keys that kubernetes_labels and kubernetes_config_map_v1_data apply; a hand edit still shows.
object: configmap/app
existing: [{apiVersion: v1, kind: ConfigMap, metadata: {name: app}}]
webhooks:
  - resources: [configmaps]
    operations: [UPDATE]
    edits:
      - {prefix: /metadata/labels/release, value: v, when: /metadata/labels/release}
      - {remove: /data/debug}
terraform: |
  resource "kubernetes_labels" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    api_version = "v1"
    kind        = "ConfigMap"
    labels      = { release = var.v }
  }
  resource "kubernetes_config_map_v1_data" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    data = { debug = "on", mode = "web" }
  }
steps:
  - {apply: ok}
  - {plan: empty}
  - {apply: ok, v: 2, hides: replaced}
  - {plan: empty}
  - {live: {/metadata/labels/release: v2, /data/debug: null}}
  - {patch: {metadata: {labels: {release: edited}}}, as: person, manager: kubectl-edit, type: merge}
  - {plan: changes, shows: vedited, hides: debug}
