about: Arguments and variables are injected around the configured ones, with repeats, while the configuration changes both.
object: deployment/app
webhooks:
  - resources: [deployments]
    operations: [CREATE]
    edits:
      - {prepend: /spec/template/spec/containers/name=app/args, value: --agent}
      - {append: /spec/template/spec/containers/name=app/args, value: --trace}
      - {prepend: /spec/template/spec/containers/name=app/env, value: {name: FIRST, value: '1'}}
      - {append: /spec/template/spec/containers/name=app/env, value: {name: LAST, value: '2'}}
      - {append: /spec/template/spec/tolerations, value: {key: spot, operator: Exists, effect: NoExecute, tolerationSeconds: 30}}
  - resources: [deployments]
    edits:
      - {prefix: /spec/template/spec/containers/name=app/env/name=OPTS/value, value: '-javaagent '}
terraform: |
  resource "kubernetes_deployment_v1" "app" {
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
            args = ["-v", "a", "-v", "b${var.v}"]
            env {
              name  = "OPTS"
              value = "-Xmx1g"
            }
            dynamic "env" {
              for_each = var.v == "1" ? [] : [1]
              content {
                name  = "NEW"
                value = "yes"
              }
            }
          }
          toleration {
            key      = "spot"
            operator = "Exists"
            effect   = "NoSchedule"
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
  - live:
      /spec/template/spec/containers/name=app/args: [--agent, -v, a, -v, b2, --trace]
      /spec/template/spec/containers/name=app/env: [{name: FIRST, value: '1'}, {name: OPTS, value: -javaagent -Xmx1g}, {name: NEW, value: 'yes'}, {name: LAST, value: '2'}]
      /spec/template/spec/tolerations/1/tolerationSeconds: 30
  - {patch: [{op: add, path: /spec/template/spec/containers/0/args/-, value: --debug}], as: person, manager: kubectl-edit, type: json}
  - {plan: changes, shows: --debug}
