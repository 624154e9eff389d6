about: A custom resource in a List is healed. Fields that the API server drops are no drift, even to a reader who can send no dry run.
env: {HOOKTRAIL_HEAL: '1'}
chart: |
  apiVersion: v1
  kind: List
  items:
    - apiVersion: example.com/v1
      kind: Widget
      metadata: {name: app}
      spec: {version: '1', misspelt: true}
    - apiVersion: v1
      kind: Service
      metadata: {name: app, annotations: {}, creationTimestamp: null}
      spec: {clusterIP: '', externalIPs: [], misspelt: true, ports: [{port: 80}]}
  ---
  # A template may render nothing.
object: widget/app
terraform: |
  resource "helm_release" "app" {
    name                       = "app"
    namespace                  = var.ns
    chart                      = "./chart"
    wait                       = false
    disable_openapi_validation = true
  }
steps:
  - {apply: ok}
  - {plan: empty, as: reader, hides: Warning}
  - {patch: {spec: {version: '2'}}, as: pipeline, manager: some-script}
  - {patch: {spec: {ports: [{port: 81}]}}, object: service/app, as: person, manager: kubectl-edit}
  - {apply: ok, shows: 'Widget.*spec.version.*some-script', unchanged: [/spec/clusterIP], object: service/app}
  - live: {/spec/version: '1'}
  - {live: {/spec/ports/0/port: 80, /spec/ports/1: null}, object: service/app}
  - {plan: empty, hides: Warning}
