resource "kubernetes_service_account_v1" "app" {
  metadata {
    name        = "app"
    namespace   = "typed"
    annotations = local.keys
  }
  automount_service_account_token = local.first
  dynamic "image_pull_secret" {
    for_each = local.first ? ["a", "b"] : ["b", "c"]
    content {
      name = image_pull_secret.value
    }
  }
}

resource "kubernetes_default_service_account_v1" "default" {
  metadata {
    namespace = "typed-existing"
    labels    = local.keys
  }
  image_pull_secret {
    name = "registry-${var.v}"
  }
}

resource "kubernetes_secret_v1" "token" {
  metadata {
    name        = "token"
    namespace   = "typed"
    labels      = local.keys
    annotations = { "kubernetes.io/service-account.name" = kubernetes_service_account_v1.app.metadata[0].name }
  }
  type = "kubernetes.io/service-account-token"
}

resource "kubernetes_token_request_v1" "app" {
  metadata {
    name      = kubernetes_service_account_v1.app.metadata[0].name
    namespace = "typed"
  }
  spec {
    audiences = ["audience-${var.v}"]
  }
}

resource "kubernetes_certificate_signing_request_v1" "client" {
  metadata {
    name = "typed-client"
  }
  spec {
    signer_name = "example.com/signer"
    usages      = ["client auth"]
    request     = <<-PEM
      -----BEGIN CERTIFICATE REQUEST-----
      MIHLMHMCAQAwETEPMA0GA1UEAwwGcGFyaXR5MFkwEwYHKoZIzj0CAQYIKoZIzj0D
      AQcDQgAEAxe5sxRt73qaSnTA/qb2UMAmi7kaFeiUBxzgC61ZcJ0EwB4Vx205ARxX
      BDcv2EhwxYL1O7T7IwVIK8LNEdmhC6AAMAoGCCqGSM49BAMCA0gAMEUCIBIwDcmZ
      H5QIPTJY30bNw+EnrROH/2YWFEFyFeThuCt9AiEA0jcWnv9FbMsO0PBP+9VV9sUN
      GaxWEcE2Hz2pWIaW7bM=
      -----END CERTIFICATE REQUEST-----
    PEM
  }
}

resource "kubernetes_role_v1" "app" {
  metadata {
    name      = "app"
    namespace = "typed"
  }
  dynamic "rule" {
    for_each = local.first ? ["pods", "secrets", "services"] : ["configmaps", "services"]
    content {
      api_groups     = [""]
      resources      = [rule.value]
      resource_names = local.first ? null : ["app"]
      verbs          = ["list", "get"]
    }
  }
}

resource "kubernetes_role_binding_v1" "app" {
  metadata {
    name      = "app"
    namespace = "typed"
  }
  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "Role"
    name      = kubernetes_role_v1.app.metadata[0].name
  }
  subject {
    kind      = "ServiceAccount"
    name      = "app"
    namespace = "typed"
  }
  dynamic "subject" {
    for_each = local.first ? ["ann", "bob"] : ["bob"]
    content {
      kind = "User"
      name = subject.value
    }
  }
}

resource "kubernetes_cluster_role_v1" "reader" {
  metadata {
    name   = "typed-reader"
    labels = local.keys
  }
  rule {
    non_resource_urls = local.first ? ["/healthz"] : ["/livez", "/healthz"]
    verbs             = ["get"]
  }
}

resource "kubernetes_cluster_role_v1" "aggregate" {
  metadata {
    name = "typed-aggregate"
  }
  aggregation_rule {
    cluster_role_selectors {
      match_labels = local.keys
    }
  }
}

resource "kubernetes_cluster_role_binding_v1" "reader" {
  metadata {
    name = "typed-reader"
  }
  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "ClusterRole"
    name      = local.first ? "typed-reader" : "typed-aggregate"
  }
  subject {
    kind = "Group"
    name = "readers"
  }
}

# The rules of the webhooks and of the policy match no resource that exists, so nothing is ever called.
resource "kubernetes_mutating_webhook_configuration_v1" "idle" {
  metadata {
    name = "typed-idle"
  }
  dynamic "webhook" {
    for_each = local.first ? ["b"] : ["a", "b"]
    content {
      name                      = "${webhook.value}.example.com"
      admission_review_versions = ["v1"]
      side_effects              = "None"
      reinvocation_policy       = local.first ? null : "IfNeeded"
      client_config {
        service {
          name      = "idle"
          namespace = "typed"
        }
      }
      rule {
        api_groups   = ["absent.example.com"]
        api_versions = ["v1"]
        operations   = ["CREATE"]
        resources    = ["absentees"]
      }
    }
  }
}

resource "kubernetes_validating_webhook_configuration_v1" "idle" {
  metadata {
    name = "typed-idle"
  }
  webhook {
    name                      = "idle.example.com"
    admission_review_versions = ["v1"]
    side_effects              = "None"
    timeout_seconds           = local.first ? 5 : null
    client_config {
      service {
        name      = "idle"
        namespace = "typed"
        path      = "/v${var.v}"
      }
    }
    object_selector {
      match_labels = local.keys
    }
    rule {
      api_groups   = ["absent.example.com"]
      api_versions = ["v1"]
      operations   = local.first ? ["CREATE", "UPDATE"] : ["UPDATE"]
      resources    = ["absentees"]
    }
  }
}

resource "kubernetes_validating_admission_policy_v1" "idle" {
  metadata = {
    name = "typed-idle"
  }
  spec = {
    failure_policy    = "Fail"
    audit_annotations = [{ key = "seen", value_expression = "'yes'" }]
    validations       = [{ expression = "true", message = "Version ${var.v} refuses nothing." }]
    match_constraints = {
      resource_rules = [{
        api_groups   = ["absent.example.com"]
        api_versions = ["v1"]
        operations   = ["CREATE"]
        resources    = ["absentees"]
      }]
    }
  }
}
