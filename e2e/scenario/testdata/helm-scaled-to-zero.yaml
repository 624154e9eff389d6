about: Scaling to zero leaves no owner. That is drift, unless an autoscaler targets the workload.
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
  - {kubectl: [scale, deployment/app, --replicas=0]}
  - {apply: ok, shows: spec.replicas}
  - live: {/spec/replicas: 2}
  - {kubectl: [autoscale, deployment/app, --max=9]}
  - {kubectl: [scale, deployment/app, --replicas=7]}
  - {plan: changes, shows: 'spec.replicas.*kubectl'}
  - {patch: {spec: {replicas: 0}}, subresource: scale, as: pipeline, manager: keda}
  - {plan: empty, hides: Warning}
  - {kubectl: [set, image, deployment/app, app=debug:1]}
  - {apply: ok, hides: replicas}
  - live: {/spec/replicas: 0, /spec/template/spec/containers/0/image: 'nginx:1.1'}
