# State holds all that a data source has read, so these are compared whether or not anything refers to them.

data "kubernetes_resource" "namespace" {
  api_version = "v1"
  kind        = "Namespace"
  metadata {
    name = "references"
  }
}

data "kubernetes_resources" "gadgets" {
  api_version = "example.com/v1"
  kind        = "Gadget"
  namespace   = "references"
  depends_on  = [kubernetes_manifest.gadget]
}

data "kubernetes_namespace_v1" "labelled" {
  metadata {
    name = kubernetes_manifest.labelled_ns.object.metadata.name
  }
}

data "kubernetes_service_v1" "manifest" {
  metadata {
    name      = kubernetes_manifest.service.object.metadata.name
    namespace = "references"
  }
}

data "kubernetes_pod_v1" "manifest" {
  metadata {
    name      = kubernetes_manifest.pod.object.metadata.name
    namespace = "references"
  }
}

data "kubernetes_secret_v1" "generated" {
  metadata {
    name      = kubernetes_secret_v1.generated.metadata[0].name
    namespace = "references"
  }
}

output "read_secret" {
  value     = data.kubernetes_secret_v1.generated.data
  sensitive = true
}
