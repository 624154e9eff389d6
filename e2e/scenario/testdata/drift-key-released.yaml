about: The configuration takes over an injected immutable field without a replacement, and a key that it takes over and then drops is removed.
object: service/app
webhooks:
  - resources: [services]
    operations: [CREATE]
    edits:
      - {default: /spec/loadBalancerClass, value: example.com/nlb}
      - {default: /metadata/labels/tier, value: bronze}
terraform: |
  resource "kubernetes_service_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
      labels    = var.v == "2" ? { tier = "bronze" } : {}
    }
    wait_for_load_balancer = false
    spec {
      type                = "LoadBalancer"
      load_balancer_class = var.v == "1" ? null : "example.com/nlb"
      port {
        port = 80
      }
    }
  }
steps:
  - {apply: ok}
  - {plan: empty}
  - {apply: ok, v: 2, hides: replaced}
  - {plan: empty}
  - {plan: changes, v: 3, shows: tier}
  - {apply: ok}
  - {plan: empty}
  - {live: {/metadata/labels/tier: null}}
