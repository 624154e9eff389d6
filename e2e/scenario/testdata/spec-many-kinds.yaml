about: Webhooks edit the specs of networking, storage and scaling objects.
object: ingress/app
webhooks:
  - resources: [ingresses]
    operations: [CREATE]
    edits:
      - {append: /spec/tls, value: {hosts: [app.example.com], secretName: wildcard}}
      - {prefix: /spec/rules/0/host, value: dev.}
  - resources: [networkpolicies]
    operations: [CREATE]
    edits:
      - {prepend: /spec/ingress, value: {from: [{namespaceSelector: {matchLabels: {role: monitoring}}}, {podSelector: {}}], ports: [{port: 9090}]}}
  - resources: [persistentvolumeclaims]
    operations: [CREATE]
    edits:
      - {set: /spec/storageClassName, value: fast}
  - resources: [horizontalpodautoscalers]
    edits:
      - {set: /spec/minReplicas, value: 2}
      - {append: /spec/metrics, value: {type: Resource, resource: {name: memory, target: {type: AverageValue, averageValue: 1Gi}}}}
  - resources: [configmaps]
    operations: [CREATE]
    edits:
      - {set: /data/ca, value: root}
      - {set: /binaryData/blob, value: AAEC}
terraform: |
  resource "kubernetes_ingress_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    spec {
      rule {
        host = "app.example.com"
        http {
          path {
            path = "/v${var.v}"
            backend {
              service {
                name = "app"
                port {
                  number = 80
                }
              }
            }
          }
        }
      }
    }
  }
  resource "kubernetes_network_policy_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    spec {
      pod_selector {}
      policy_types = ["Ingress"]
      ingress {
        ports {
          port = "8${var.v}"
        }
      }
    }
  }
  resource "kubernetes_persistent_volume_claim_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
      labels    = { release = var.v }
    }
    wait_until_bound = false
    spec {
      access_modes       = ["ReadWriteOnce"]
      storage_class_name = "slow"
      resources {
        requests = { storage = "1Gi" }
      }
    }
  }
  resource "kubernetes_horizontal_pod_autoscaler_v2" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    spec {
      max_replicas = 5 + var.v
      scale_target_ref {
        api_version = "apps/v1"
        kind        = "Deployment"
        name        = "app"
      }
      metric {
        type = "Resource"
        resource {
          name = "cpu"
          target {
            type                = "Utilization"
            average_utilization = 50 + var.v
          }
        }
      }
    }
  }
  resource "kubernetes_config_map" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    data = var.v == "1" ? {} : { release = var.v }
  }
steps:
  - {apply: ok}
  - {plan: empty}
  - {apply: ok, v: 2, hides: replaced}
  - {plan: empty}
  - {live: {/spec/tls/0/secretName: wildcard, /spec/rules/0/http/paths/0/path: /v2}}
