about: A webhook flips flags that the provider sends by default, and rewrites a quantity that is spelt unusually.
object: statefulset/app
webhooks:
  - resources: [statefulsets]
    edits:
      - {set: /spec/template/spec/containers/name=app/securityContext/allowPrivilegeEscalation, value: false}
      - {set: /spec/template/spec/containers/name=app/securityContext/readOnlyRootFilesystem, value: true}
      - {set: /spec/template/spec/automountServiceAccountToken, value: false}
      - {set: /spec/template/spec/containers/name=app/imagePullPolicy, value: Always}
      - {set: /spec/template/spec/containers/name=app/resources/limits/cpu, value: '2'}
      - {set: /spec/volumeClaimTemplates/0/spec/storageClassName, value: fast}
      - {set: /spec/volumeClaimTemplates/0/metadata/labels/backup, value: daily}
terraform: |
  resource "kubernetes_stateful_set_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    wait_for_rollout = false
    spec {
      service_name = "app"
      volume_claim_template {
        metadata {
          name = "data"
        }
        spec {
          access_modes       = ["ReadWriteOnce"]
          storage_class_name = "slow"
          resources {
            requests = { storage = "1Gi" }
          }
        }
      }
      selector {
        match_labels = { app = "app" }
      }
      template {
        metadata {
          labels = { app = "app" }
        }
        spec {
          container {
            name  = "app"
            image = "nginx:1.${var.v}"
            security_context {
              run_as_user = 10
            }
            resources {
              limits = { cpu = "1000m" }
            }
          }
        }
      }
    }
  }
steps:
  - {apply: ok}
  - {plan: empty}
  - {apply: ok, v: 2, hides: replaced}
  - {plan: empty}
