about: --readmit does not reach the objects of a Helm release, so the audit does not recommend it for them.
chart: |
  {apiVersion: v1, kind: ConfigMap, metadata: {name: app}}
webhooks:
  - {resources: [configmaps], edits: [{set: /metadata/labels/tier, value: old}]}
terraform: |
  resource "helm_release" "app" {
    name      = "app"
    namespace = var.ns
    chart     = "./chart"
  }
steps:
  - {apply: ok}
  - {webhook: 0, edits: [{set: /metadata/labels/tier, value: new}]}
  - {hooktrail: [audit, -n, $ns, --stale], exit: 2, shows: 'in Helm releases: 1', hides: readmit}
