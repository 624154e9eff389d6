about: A policy selects a namespace by the label that the API server gave it, read from the manifest's object.
object: networkpolicy/app
creates_namespace: true
terraform: |
  resource "kubernetes_manifest" "ns" {
    manifest = { apiVersion = "v1", kind = "Namespace", metadata = { name = var.ns } }
  }
  resource "kubernetes_network_policy_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    spec {
      policy_types = ["Ingress"]
      pod_selector {}
      ingress {
        from {
          namespace_selector { match_labels = kubernetes_manifest.ns.object.metadata.labels }
        }
      }
    }
  }
  output "selects_itself" {
    value = kubernetes_network_policy_v1.app.spec[0].ingress[0].from[0].namespace_selector[0].match_labels["kubernetes.io/metadata.name"] == var.ns
  }
steps:
  - {apply: ok, shows: selects_itself = true}
  - {plan: empty}
  - {plan: empty, stock: true}
