about: A tool that the policy lists by a pattern gets records, and its change to Terraform's own object still shows.
object: configmap/theirs
recorder_policy:
  managers: [Terraform, HashiCorp, pulumi-*]
existing:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: theirs}, data: {image: nginx}}
webhooks:
  - resources: [configmaps]
    operations: [UPDATE]
    edits: [{prefix: /data/image, value: mirror/}]
terraform: |
  resource "kubernetes_config_map_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    data = { image = "mirror/nginx" }
  }
steps:
  - {apply: ok}
  - {patch: {data: {image: redis}}, as: pipeline, manager: pulumi-kubernetes-1a2b}
  - {hooktrail: [explain, configmap/theirs, -n, $ns], shows: 'mirror/redis.*changed'}
  - {object: configmap/app, patch: {data: {image: redis}}, as: pipeline, manager: pulumi-kubernetes-1a2b}
  - {plan: changes, shows: mirror/redis}
  - {object: configmap/app, live: {/metadata/annotations: null}}
