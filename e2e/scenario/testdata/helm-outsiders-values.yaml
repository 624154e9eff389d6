about: An outsider upgrades a release whose only configured value is write-only, and later rolls it back. Healing drops the outsider's values.
env: {HOOKTRAIL_HEAL: '1'}
chart: |
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: app}
  data: {mode: '{{ .Values.mode | default "safe" }}', token: '{{ .Values.token }}'}
object: configmap/app
terraform: |
  resource "helm_release" "app" {
    name            = "app"
    namespace       = var.ns
    chart           = "./chart"
    set_wo          = var.v == "1" ? null : [{ name = "token", value = "write-only" }]
    set_wo_revision = var.v == "1" ? null : 1
  }
steps:
  - {apply: ok}
  - {helm: [upgrade, app, ./chart, --set, mode=open]}
  - {plan: empty, env: {HOOKTRAIL_HEAL: '0'}, shows: 'upgraded or rolled back.*"Helm".*--heal'}
  - {apply: ok}
  - live: {/data/mode: safe}
  - {apply: ok, v: 2}
  - {helm: [rollback, app, '2']}
  - {kubectl: [label, configmap/app, debug=on]}
  - {apply: ok}
  - live: {/data/mode: safe, /data/token: write-only, /metadata/labels/debug: null}
  - {plan: empty, hides: Warning}
  - {plan: empty, stock: true}
