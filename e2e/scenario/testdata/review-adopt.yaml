about: The audit of an old estate says what to run. Adopting skips an object that cannot be copied, and finds a rewritten image.
object: deployment/app
recorder_policy: {adopters: {groups: [system:masters]}}
applied_before_install: true
webhooks:
  - resources: [deployments]
    edits: [{prefix: /spec/template/spec/containers/name=app/image, value: mirror.example.com/library/}]
terraform: |
  resource "kubernetes_deployment_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
      labels    = { release = var.v }
    }
    wait_for_rollout = false
    spec {
      replicas = 1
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
            image = "nginx:1"
          }
        }
      }
    }
  }
  resource "kubernetes_config_map_v1" "only" {
    metadata {
      name      = "only"
      namespace = var.ns
    }
  }
steps:
  - {hooktrail: [audit, -n, $ns], shows: "2 of Terraform's objects have no record yet.*hooktrail adopt --all -n"}
  - {deny: "object.metadata.?name.orValue('').startsWith('only-')"}
  - {hooktrail: [adopt, configmap/only, -n, $ns, --yes], exit: 1}
  - {hooktrail: [adopt, --all, -n, $ns, --yes], shows: 'adopted 1.*Skipped ConfigMap'}
  - {hooktrail: [audit, -n, $ns, --risky], shows: 'name=app\]\.image'}
  - {plan: empty}
  - {kubectl: [set, image, deployment/app, app=evil:1]}
  - {plan: changes, shows: evil}
