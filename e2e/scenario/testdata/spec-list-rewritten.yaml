about: The webhook replaces an argument, drops a variable and sorts the rest; deleting its argument by hand shows.
object: deployment/app
webhooks:
  - resources: [deployments]
    operations: [CREATE]
    edits:
      - {set: /spec/template/spec/containers/name=app/args, value: [--keep, --level=warn]}
      - {set: /spec/template/spec/containers/name=app/env, value: [{name: A, value: a}, {name: Z, value: z}]}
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
            args = ["--keep", "--level=debug"]
            dynamic "env" {
              for_each = ["Z", "DROPPED", "A"]
              content {
                name  = env.value
                value = lower(env.value)
              }
            }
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
  - {live: {/spec/template/spec/containers/name=app/args: [--keep, --level=warn], /spec/template/spec/containers/name=app/env/0/name: A, /spec/template/spec/containers/name=app/env/2: null}}
  - {patch: [{op: remove, path: /spec/template/spec/containers/0/args/1}], as: person, manager: kubectl-edit, type: json}
  - {plan: changes, shows: level=debug}
