about: The configuration catches up with a hotfix while other drift remains. The upgrade comes first, so the hotfix is never undone.
env: {HOOKTRAIL_HEAL: '1'}
chart: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: app}
  spec:
    replicas: 2
    selector: {matchLabels: {app: app}}
    template:
      metadata: {labels: {app: app}}
      spec:
        containers: [{name: app, image: "nginx:1.{{ .Values.v }}", args: [serve], resources: {limits: {cpu: 0.5}}}]
object: deployment/app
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
  - {kubectl: [set, image, deployment/app, app=nginx:1.2]}
  - {kubectl: [label, deployment/app, debug=on]}
  - {apply: ok, v: 2, unchanged: [/metadata/generation]}
  - live: {/spec/template/spec/containers/0/image: 'nginx:1.2', /metadata/labels/debug: null}
  - {plan: empty, hides: Warning}
  - {kubectl: [label, deployment/app, debug=on]}
  - {apply: ok, args: [-destroy]}
  - {kubectl: [get, deployments], hides: app}
