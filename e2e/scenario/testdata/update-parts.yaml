about: A webhook rewrites what kubernetes_env and kubernetes_labels apply, and is then retired. Its work stays until readmission.
object: deployment/app
existing:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: app}
    spec:
      selector: {matchLabels: {app: app}}
      template: {metadata: {labels: {app: app}}, spec: {containers: [{name: app, image: 'nginx:1'}]}}
webhooks:
  - resources: [deployments]
    edits:
      - {prefix: /spec/template/spec/containers/name=app/env/name=REGISTRY/value, value: mirror., when: /spec/template/spec/containers/name=app/env/name=REGISTRY}
      - {prefix: /metadata/labels/team, value: team-, when: /metadata/labels/team}
      - {set: /metadata/labels/cost-center, value: '42', when: /metadata/labels/team}
terraform: |
  resource "kubernetes_env" "app" {
    api_version = "apps/v1"
    kind        = "Deployment"
    container   = "app"
    metadata {
      name      = "app"
      namespace = var.ns
    }
    env {
      name  = "REGISTRY"
      value = "docker.io"
    }
    env {
      name  = "RELEASE"
      value = var.v
    }
  }
  resource "kubernetes_labels" "app" {
    api_version = "apps/v1"
    kind        = "Deployment"
    metadata {
      name      = "app"
      namespace = var.ns
    }
    labels        = { team = "web", release = var.v }
    field_manager = "labels"
  }
steps:
  - {apply: ok}
  - {plan: empty}
  - {webhook: 0, edits: []}
  - {apply: ok, v: 2, hides: Warning}
  - {live: {/spec/template/spec/containers/name=app/env: [{name: REGISTRY, value: mirror.docker.io}, {name: RELEASE, value: '2'}], /metadata/labels/team: team-web}}
  - {plan: empty}
  - {apply: ok, env: {HOOKTRAIL_READMIT: '1'}, shows: 'changes metadata.labels.team'}
  - {live: {/spec/template/spec/containers/name=app/env/0/value: docker.io, /metadata/labels/team: web}}
  - {plan: empty, env: {HOOKTRAIL_READMIT: '1'}}
  - {apply: ok, args: [-destroy]}
  - {live: {/metadata/labels: {cost-center: '42'}}}
