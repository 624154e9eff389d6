about: Nearly every field of a Pod or Job forces a replacement; no injected one may.
object: pod/app
webhooks:
  - resources: [pods]
    operations: [CREATE]
    edits:
      - {prepend: /spec/containers, value: {name: proxy, image: 'proxy:1', volumeMounts: [{name: certs, mountPath: /certs}]}}
      - {append: /spec/volumes, value: {name: certs, emptyDir: {}}}
      - {append: /spec/containers/name=app/env, value: {name: REGION, value: eu}}
      - {set: /spec/nodeSelector, value: {pool: a}}
  - resources: [jobs]
    operations: [CREATE]
    edits:
      - {prefix: /spec/template/spec/containers/name=app/image, value: mirror.example.com/}
      - {append: /spec/template/spec/initContainers, value: {name: wait, image: 'wait:1'}}
      - {set: /spec/template/metadata/labels/queue, value: batch}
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
      }
    }
  }
  resource "kubernetes_job_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
      labels    = { release = var.v }
    }
    wait_for_completion = false
    spec {
      template {
        metadata {}
        spec {
          container {
            name  = "app"
            image = "nginx:1"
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
  - {live: {/spec/containers/0/image: 'proxy:1'}}
