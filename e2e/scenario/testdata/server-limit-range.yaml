about: The LimitRanger plugin fills in resources, for a typed Pod and a manifest alike.
object: pod/app
existing: [{apiVersion: v1, kind: LimitRange, metadata: {name: defaults}, spec: {limits: [{type: Container, default: {memory: 1Gi}}]}}]
terraform: |
  resource "kubernetes_pod_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
      labels    = { release = var.v }
    }
    target_state = ["Pending"]
    spec {
      container {
        name  = "app"
        image = "nginx:1"
        resources {
          limits = { cpu = "1" }
        }
      }
    }
  }
  resource "kubernetes_manifest" "app" {
    manifest = {
      apiVersion = "v1"
      kind       = "Pod"
      metadata   = { name = "applied", namespace = var.ns }
      spec = { containers = [{ name = "app", image = "nginx:1.${var.v}", resources = { limits = { cpu = "1" } } }] }
    }
  }
steps:
  - {apply: ok, hides: differs from}
  - {plan: empty}
  - {apply: ok, v: 2, hides: replaced|differs from}
  - {plan: empty}
  - {live: {/spec/containers/0/resources/limits/memory: 1Gi}}
