about: Where state cannot tell a block from one with ignore_changes, the block still has no diff, and its own change to an injected key is applied.
object: configmap/app
webhooks:
  - resources: [configmaps]
    edits: [{default: /metadata/labels/cost-center, value: "42"}]
terraform: |
  resource "kubernetes_config_map_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
      labels    = var.v == "3" ? { cost-center = "7" } : {}
    }
    data = { release = var.v }
  }
  resource "kubernetes_config_map_v1" "ignoring" {
    metadata {
      name      = "${var.ns}-ignoring"
      namespace = var.ns
    }
    lifecycle { ignore_changes = [metadata[0].labels] }
  }
steps:
  - {apply: ok, args: [-state=not-pulled.tfstate]}
  - {plan: empty, args: [-state=not-pulled.tfstate]}
  - {apply: ok, v: 2, args: [-state=not-pulled.tfstate], hides: cost-center}
  - {live: {/metadata/labels/cost-center: "42", /data/release: "2"}}
  - {apply: ok, v: 3, args: [-state=not-pulled.tfstate]}
  - {live: {/metadata/labels/cost-center: "7"}}
  - {plan: empty, args: [-state=not-pulled.tfstate]}
