about: References read injections that cause no diff, also after an update, and after the manifest takes one over.
object: configmap/uses
webhooks:
  - resources: [deployments]
    edits:
      - {default: /spec/template/spec/runtimeClassName, value: sandbox}
      - {default: /spec/template/spec/containers/name=app/resources/limits/memory, value: 1Gi}
      - {set: /metadata/labels/team, value: web}
      - {set: /spec/template/spec/nodeSelector/pool, value: shared, when: /metadata/annotations/pooled}
terraform: |
  resource "kubernetes_manifest" "app" {
    manifest = {
      apiVersion = "apps/v1"
      kind       = "Deployment"
      metadata   = { name = "manifest", namespace = var.ns, annotations = { pooled = "yes" } }
      spec = {
        selector = { matchLabels = { app = "app" } }
        template = {
          metadata = { labels = { app = "app" } }
          spec = merge({ containers = [{ name = "app", image = "app:${var.v}" }] }, [for v in [var.v] : { nodeSelector = { disk = "fast" } } if v == "3"]...)
        }
      }
    }
  }
  resource "kubernetes_deployment_v1" "app" {
    metadata {
      name      = "typed"
      namespace = var.ns
    }
    wait_for_rollout = false
    spec {
      selector { match_labels = { app = "app" } }
      template {
        metadata { labels = { app = "app" } }
        spec {
          container {
            name  = "app"
            image = "app:${var.v}"
          }
        }
      }
    }
  }
  resource "kubernetes_config_map_v1" "uses" {
    metadata {
      name      = "uses"
      namespace = var.ns
    }
    data = {
      class    = kubernetes_manifest.app.object.spec.template.spec.runtimeClassName
      team     = kubernetes_manifest.app.object.metadata.labels.team
      manifest = kubernetes_manifest.app.object.spec.template.spec.containers[0].resources.limits.memory
      typed    = kubernetes_deployment_v1.app.spec[0].template[0].spec[0].container[0].resources[0].limits.memory
    }
  }
steps:
  - {apply: ok}
  - live: &read {/data/class: sandbox, /data/team: web, /data/manifest: 1Gi, /data/typed: 1Gi}
  - {plan: empty}
  - {apply: ok, v: 2, hides: Warning}
  - {plan: empty}
  - {apply: ok, v: 3, hides: Warning}
  - {plan: empty}
  - live: *read
  - {object: deployment/manifest, live: {/spec/template/spec/nodeSelector/pool: shared, /spec/template/spec/nodeSelector/disk: fast}}
