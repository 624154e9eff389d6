about: What is injected once into atomic lists and maps, or rewritten in an immutable field, survives server-side applies.
object: deployment/app
webhooks:
  - resources: [deployments]
    operations: [CREATE]
    edits:
      - {prepend: /spec/template/spec/tolerations, value: {key: arch, operator: Exists}}
      - {append: /spec/template/spec/containers/name=app/args, value: --trace}
      - {set: /spec/template/spec/nodeSelector/pool, value: a}
      - {prepend: /spec/template/spec/containers, value: {name: proxy, image: 'proxy:1'}}
      - {set: /metadata/labels/created-by, value: deployer}
  - resources: [persistentvolumeclaims]
    operations: [CREATE]
    edits:
      - {set: /spec/storageClassName, value: fast}
terraform: |
  resource "kubernetes_manifest" "app" {
    manifest = {
      apiVersion = "apps/v1"
      kind       = "Deployment"
      metadata   = { name = "app", namespace = var.ns, labels = { release = var.v } }
      spec = {
        selector = { matchLabels = { app = "app" } }
        template = {
          metadata = { labels = { app = "app" } }
          spec = {
            containers   = [{ name = "app", image = "nginx:1", args = ["--release=${var.v}"], resources = { limits = { cpu = "1000m" } } }]
            tolerations  = [{ key = "spot${var.v}", operator = "Exists" }]
            nodeSelector = var.v == "1" ? null : { zone = "a" }
          }
        }
      }
    }
  }
  resource "kubernetes_manifest" "claim" {
    manifest = {
      apiVersion = "v1"
      kind       = "PersistentVolumeClaim"
      metadata   = { name = "app", namespace = var.ns, labels = { release = var.v } }
      spec = { accessModes = ["ReadWriteOnce"], storageClassName = "slow", resources = { requests = { storage = "1024Mi" } } }
    }
  }
steps:
  - {apply: ok, hides: differs from}
  - {plan: empty}
  - {apply: ok, v: 2, hides: replaced|differs from}
  - {plan: empty}
  - live:
      /spec/template/spec/tolerations/0/key: arch
      /spec/template/spec/nodeSelector: {pool: a, zone: a}
      /spec/template/spec/containers/0/name: proxy
      /spec/template/spec/containers/name=app/args: [--release=2, --trace]
      /metadata/labels/created-by: deployer
