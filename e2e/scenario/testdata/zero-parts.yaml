about: A webhook rewrote what kubernetes_env and kubernetes_labels applied before hooktrail came.
object: deployment/app
applied_before_install: true
existing:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: app}
    spec:
      selector: {matchLabels: {app: app}}
      template: {metadata: {labels: {app: app}}, spec: {containers: [{name: app, image: 'nginx:1'}]}}
webhooks:
  - resources: [deployments]
    operations: [UPDATE]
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
  - {plan: empty, writes: 0}
  - {patch: {metadata: {labels: {team: other}}}, as: person, manager: kubectl-edit}
  - {plan: changes, shows: 'team-other.*1 to change.*labels.team: set by "kubectl-edit"'}
