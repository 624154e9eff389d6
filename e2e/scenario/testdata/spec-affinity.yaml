about: A webhook extends the configured affinity term and adds rules of its own, on a resource that is updated with PUT.
object: cronjob/app
webhooks:
  - resources: [cronjobs]
    operations: [CREATE]
    edits:
      - {append: /spec/jobTemplate/spec/template/spec/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms/0/matchExpressions, value: {key: arch, operator: In, values: [s390x, arm64, amd64]}}
      - {append: /spec/jobTemplate/spec/template/spec/affinity/podAntiAffinity/preferredDuringSchedulingIgnoredDuringExecution, value: {weight: 10, podAffinityTerm: {topologyKey: zone, labelSelector: {matchLabels: {a: b}}}}}
      - {append: /spec/jobTemplate/spec/template/spec/topologySpreadConstraints, value: {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {a: b}}}}
      - {append: /spec/jobTemplate/spec/template/spec/imagePullSecrets, value: {name: mirror}}
      - {set: /spec/jobTemplate/metadata/labels/queue, value: batch}
      - {set: /spec/timeZone, value: Etc/UTC}
      - {set: /metadata/annotations/audit.kubernetes.io~1by, value: policy}
terraform: |
  resource "kubernetes_cron_job_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    spec {
      schedule = "0 0 * * *"
      job_template {
        metadata {}
        spec {
          template {
            metadata {}
            spec {
              container {
                name  = "app"
                image = "nginx:1.${var.v}"
              }
              affinity {
                node_affinity {
                  required_during_scheduling_ignored_during_execution {
                    node_selector_term {
                      match_expressions {
                        key      = "zone"
                        operator = "In"
                        values   = ["b", "a"]
                      }
                    }
                  }
                }
              }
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
  - live:
      /spec/jobTemplate/spec/template/spec/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms/0/matchExpressions/1/key: arch
      /spec/timeZone: Etc/UTC
      /metadata/annotations/audit.kubernetes.io~1by: policy
