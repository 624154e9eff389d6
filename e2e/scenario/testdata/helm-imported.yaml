about: A release that the Helm CLI made is imported. That is no drift, and an edit of it is.
env: {HOOKTRAIL_HEAL: '1'}
chart: |
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: app}
  data: {mode: safe}
object: configmap/app
terraform: |
  import {
    to = helm_release.app
    id = "${var.ns}/app"
  }
  resource "helm_release" "app" {
    name      = "app"
    namespace = var.ns
    chart     = "./chart"
  }
steps:
  - {helm: [install, app, ./chart]}
  - {helm: [upgrade, app, ./chart]}
  - {plan: changes, hides: drift}
  - {patch: {data: {mode: open}}, as: person, manager: kubectl-edit}
  - {apply: ok, shows: data.mode}
  - live: {/data/mode: safe}
  - {plan: empty, hides: Warning}
