resource "kubernetes_service_v1" "app" {
  metadata {
    name      = "app"
    namespace = "typed"
  }
  spec {
    selector         = local.keys
    session_affinity = local.first ? null : "ClientIP"
    dynamic "port" {
      for_each = local.first ? [80] : [80, 443]
      content {
        name = "port-${port.value}"
        port = port.value
      }
    }
  }
}

resource "kubernetes_service_v1" "exposed" {
  metadata {
    name      = "exposed"
    namespace = "typed"
  }
  wait_for_load_balancer = false
  spec {
    type                    = local.first ? "NodePort" : "LoadBalancer"
    external_traffic_policy = "Local"
    port {
      name        = "allocated"
      port        = 80
      target_port = local.first ? "8080" : "http"
    }
    port {
      name      = "chosen"
      port      = 81
      node_port = 30000 + var.v
    }
  }
}

resource "kubernetes_service_v1" "headless" {
  metadata {
    name      = "headless"
    namespace = "typed"
  }
  spec {
    cluster_ip                  = "None"
    publish_not_ready_addresses = local.first
  }
}

resource "kubernetes_endpoints_v1" "headless" {
  metadata {
    name      = "headless"
    namespace = "typed"
  }
  subset {
    dynamic "address" {
      for_each = local.first ? [2, 1] : [3, 2]
      content {
        ip = "192.0.2.${address.value}"
      }
    }
    port {
      port = 80
    }
  }
}

resource "kubernetes_endpoint_slice_v1" "headless" {
  metadata {
    name      = "headless"
    namespace = "typed"
    labels    = local.keys
  }
  address_type = "IPv4"
  endpoint {
    addresses = ["192.0.2.${var.v}"]
    condition {
      ready = local.first
    }
  }
  port {
    name         = "web"
    port         = "80"
    app_protocol = "http"
  }
}

resource "kubernetes_ingress_class_v1" "edge" {
  metadata {
    name        = "typed-edge"
    annotations = local.keys
  }
  spec {
    controller = "example.com/edge"
    parameters {
      kind = "ConfigMap"
      name = "edge-${var.v}"
    }
  }
}

resource "kubernetes_ingress_v1" "app" {
  metadata {
    name      = "app"
    namespace = "typed"
  }
  spec {
    ingress_class_name = kubernetes_ingress_class_v1.edge.id
    dynamic "tls" {
      for_each = local.first ? ["app"] : []
      content {
        secret_name = tls.value
      }
    }
    rule {
      host = "app.example.com"
      http {
        dynamic "path" {
          for_each = local.first ? ["/"] : ["/api", "/"]
          content {
            path = path.value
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
}

resource "kubernetes_network_policy_v1" "app" {
  metadata {
    name      = "app"
    namespace = "typed"
  }
  spec {
    policy_types = local.first ? ["Ingress"] : ["Ingress", "Egress"]
    pod_selector {}
    ingress {
      ports {
        port = local.first ? "80" : "http"
      }
      from {
        namespace_selector {
          match_labels = local.keys
        }
      }
    }
    dynamic "egress" {
      for_each = local.first ? [] : ["192.0.2.0/24"]
      content {
        to {
          ip_block {
            cidr = egress.value
          }
        }
      }
    }
  }
}
