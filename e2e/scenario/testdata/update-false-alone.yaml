about: The only change is that an injected flag is set to false, as state shows it already. An ignored attribute is not set by that.
object: deployment/app
webhooks:
  - resources: [deployments]
    operations: [CREATE]
    edits:
      - {set: /spec/template/spec/containers/name=app/securityContext/readOnlyRootFilesystem, value: true}
      - {set: /spec/template/spec/hostIPC, value: true}
      - {set: /spec/template/spec/priorityClassName, value: high}
terraform: |
  resource "kubernetes_deployment_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    wait_for_rollout = false
    lifecycle {
      ignore_changes = [spec[0].template[0].spec[0].priority_class_name]
    }
    spec {
      selector {
        match_labels = { app = "app" }
      }
      template {
        metadata {
          labels = { app = "app" }
        }
        spec {
          host_ipc = var.v == "3" ? false : null
          container {
            name  = "app"
            image = "nginx:1"
            security_context {
              run_as_user               = 1000
              read_only_root_filesystem = var.v == "1" ? null : false
            }
          }
        }
      }
    }
  }
steps:
  - {apply: ok}
  - {plan: empty}
  - {apply: ok, v: 2, shows: 'changes\s+\S+readOnlyRootFilesystem'}
  - {live: {/spec/template/spec/containers/name=app/securityContext/readOnlyRootFilesystem: false, /spec/template/spec/hostIPC: true}}
  - {plan: empty}
  - {apply: ok, v: 3}
  - {live: {/spec/template/spec/hostIPC: null, /spec/template/spec/priorityClassName: high}}
  - {plan: empty}
