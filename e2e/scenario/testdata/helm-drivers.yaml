about: A release that is stored in ConfigMaps is checked, also by a plan that only refreshes.
env: {HOOKTRAIL_HEAL: '1'}
chart: |
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: "{{ .Release.Name }}"}
  data: {mode: safe}
object: configmap/app
terraform: |
  provider "helm" { helm_driver = "configmap" }
  resource "helm_release" "app" {
    name      = "app"
    namespace = var.ns
    chart     = "./chart"
  }
steps:
  - {apply: ok}
  - {patch: {data: {mode: open}}, as: person, manager: kubectl-edit}
  - {plan: empty, args: [-refresh-only], shows: 'data.mode', hides: 'drift: '}
  - {apply: ok}
  - live: {/data/mode: safe}
  - {plan: empty, hides: Warning}
