about: Security settings are injected on CREATE alone; updates keep them, and turning one off by hand shows.
object: daemonset/app
webhooks:
  - resources: [daemonsets]
    operations: [CREATE]
    edits:
      - {set: /spec/template/spec/securityContext/runAsNonRoot, value: true}
      - {set: /spec/template/spec/securityContext/fsGroup, value: 2000}
      - {set: /spec/template/spec/containers/name=app/securityContext/readOnlyRootFilesystem, value: true}
      - {set: /spec/template/spec/containers/name=app/securityContext/capabilities, value: {drop: [ALL]}}
      - {set: /spec/template/spec/containers/name=app/resources/limits, value: {memory: 1Gi}}
      - {set: /spec/template/spec/priorityClassName, value: high}
      - {set: /spec/template/spec/nodeSelector, value: {arch: arm64}}
terraform: |
  resource "kubernetes_daemon_set_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    wait_for_rollout = false
    spec {
      selector {
        match_labels = { app = "app" }
      }
      template {
        metadata {
          labels = { app = "app" }
        }
        spec {
          container {
            name  = "app"
            image = "nginx:1.${var.v}"
          }
        }
      }
    }
  }
steps:
  - {apply: ok}
  - {plan: empty}
  - {apply: ok, v: 2, hides: replaced}
  - {plan: empty}
  - {apply: ok, v: 3}
  - {plan: empty}
  - live:
      /spec/template/spec/containers/name=app/securityContext: {readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
      /spec/template/spec/containers/name=app/resources/limits/memory: 1Gi
      /spec/template/spec/securityContext/fsGroup: 2000
      /spec/template/spec/nodeSelector/arch: arm64
  - {patch: {spec: {template: {spec: {containers: [{name: app, securityContext: {readOnlyRootFilesystem: false}}]}}}}, as: person, manager: kubectl-edit, type: strategic}
  - {plan: changes, shows: security_context}
