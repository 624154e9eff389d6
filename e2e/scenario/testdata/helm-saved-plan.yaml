about: A saved plan heals only what it lists. It refuses plain Terraform, a deleted object and a newer revision before it writes.
chart: |
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: app}
  data: {a: safe, b: safe}
object: configmap/app
terraform: |
  resource "helm_release" "app" {
    name      = "app"
    namespace = var.ns
    chart     = "./chart"
    values    = [yamlencode({ v = var.v })]
    wait      = false
  }
steps:
  - {apply: ok}
  - {patch: {data: {a: open}}, as: person, manager: kubectl-edit}
  - {plan: changes, args: [-out=saved], env: {HOOKTRAIL_HEAL: '1'}, shows: apply this plan with}
  - {patch: {data: {b: open}}, as: person, manager: kubectl-edit}
  - {apply: fails, args: [saved], stock: true, writes: 0}
  - {apply: ok, args: [saved]}
  - live: {/data/a: safe, /data/b: open}
  - {plan: changes, args: [-out=saved], env: {HOOKTRAIL_HEAL: '1'}}
  - {kubectl: [delete, configmap/app]}
  - {apply: fails, args: [saved], shows: it was deleted, writes: 0}
  - {plan: changes, args: [-out=saved], env: {HOOKTRAIL_HEAL: '1'}}
  - {helm: [upgrade, app, ./chart]}
  - {apply: fails, args: [saved], shows: release has changed, writes: 0}
