about: A nightly drift job runs plan -refresh-only, and learns who changed a typed resource, a manifest and a part.
existing:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: shared}}
webhooks:
  - resources: [configmaps]
    edits:
      - {set: /data/injected, value: 'yes'}
terraform: |
  resource "kubernetes_config_map_v1" "app" {
    metadata {
      name      = "typed"
      namespace = var.ns
    }
    data = { a = "b" }
  }
  resource "kubernetes_manifest" "app" {
    manifest = { apiVersion = "v1", kind = "ConfigMap", metadata = { name = "manifest", namespace = var.ns }, data = { a = "b" } }
  }
  resource "kubernetes_config_map_v1_data" "app" {
    metadata {
      name      = "shared"
      namespace = var.ns
    }
    data = { a = "b" }
  }
steps:
  - {apply: ok}
  - {object: configmap/typed, patch: {data: {a: c}}, as: person, manager: kubectl-edit}
  - {plan: changes, args: [-refresh-only], shows: 'typed has drifted.*data.a: set by "kubectl-edit"', hides: data.injected}
  - {object: configmap/manifest, patch: {data: {a: c}}, as: person, manager: kubectl-patch}
  - {plan: changes, args: [-refresh-only], shows: 'manifest has drifted.*data.a: set by "kubectl-patch"', hides: data.injected}
  - {object: configmap/shared, patch: {data: {a: c}}, as: person, manager: kubectl-set}
  - {plan: changes, args: [-refresh-only], shows: 'shared \S+ has drifted.*data.a: set by "kubectl-set"'}
