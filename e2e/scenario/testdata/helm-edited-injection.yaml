about: A person edits what a webhook made on creation. Healing restores the injection, and does not delete it.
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
webhooks:
  - resources: [deployments]
    operations: [CREATE]
    edits:
      - {append: /spec/template/spec/containers, value: {name: proxy, image: 'proxy:1'}}
      - {append: /spec/template/spec/containers/name=app/args, value: --trace}
      - {prefix: /spec/template/spec/containers/name=app/image, value: mirror.example.com/}
      - {set: /metadata/labels/cost-center, value: '42'}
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
  - {kubectl: [set, image, deployment/app, proxy=evil:1, app=evil:2]}
  - {kubectl: [set, env, deployment/app, -c, proxy, BACKDOOR=1]}
  - {kubectl: [label, --overwrite, deployment/app, cost-center=0]}
  - {patch: [{op: add, path: /spec/template/spec/containers/0/args/-, value: --debug}], type: json, as: person, manager: kubectl-edit}
  - {plan: changes, as: reader, shows: '(?=.*name=proxy\]\.image)(?=.*BACKDOOR)(?=.*cost-center)(?=.*\.args)', hides: 'evil|--debug'}
  - {apply: ok, writes: 1}
  - live:
      /spec/template/spec/containers/name=proxy/image: proxy:1
      /spec/template/spec/containers/name=proxy/env: null
      /spec/template/spec/containers/name=app/image: mirror.example.com/nginx:1.1
      /spec/template/spec/containers/name=app/args: [serve, --trace]
      /metadata/labels/cost-center: '42'
  - {plan: empty, hides: Warning, dry_runs: 0}
  - {webhook: 0, edits: []}
  - {kubectl: [set, image, deployment/app, proxy=evil:1]}
  - {plan: empty, shows: 'cannot undo.*name=proxy\]\.image'}
