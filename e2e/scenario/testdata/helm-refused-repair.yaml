about: A policy refuses the repair. The plan names the drift and the reason without values, and plans no update that must fail.
env: {HOOKTRAIL_HEAL: '1'}
chart: |
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: app}
  data: {mode: tangerine}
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
  - {patch: {data: {mode: mulberry}}, as: person, manager: kubectl-edit}
  - {deny: "object.?data.?mode.orValue('') == 'tangerine'"}
  - {plan: empty, shows: 'cannot undo.*data.mode.*ValidatingAdmissionPolicy', hides: 'tangerine|mulberry'}
  - {deny: null}
  - {apply: ok, env: {HOOKTRAIL_NO_DRY_RUNS: '1'}, dry_runs: 0}
  - live: {/data/mode: tangerine}
