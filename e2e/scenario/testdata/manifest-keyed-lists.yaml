about: In lists that server-side apply merges by key, the webhook removes, reorders and renames elements.
object: statefulset/app
webhooks:
  - resources: [statefulsets]
    edits:
      - {set: /spec/template/spec/containers/name=app/env, value: [{name: A, value: a}, {name: Z, value: z}]}
      - {prepend: /spec/template/spec/containers, value: {name: a-proxy, image: 'proxy:1'}}
      - {sort: /spec/template/spec/containers, value: name}
      - {set: /spec/template/spec/containers/name=app/ports, value: [{containerPort: 8443}]}
      - {set: /spec/template/spec/containers/name=app/imagePullPolicy, value: Always}
      - {stamp: /spec/template/metadata/annotations/request}
  - resources: [services]
    edits:
      - {prepend: /spec/ports, value: {name: metrics, port: 9090}}
terraform: |
  resource "kubernetes_manifest" "app" {
    manifest = {
      apiVersion = "apps/v1"
      kind       = "StatefulSet"
      metadata   = { name = "app", namespace = var.ns }
      spec = {
        serviceName = "app"
        selector = { matchLabels = { app = "app" } }
        template = {
          metadata = { labels = { app = "app" } }
          spec = {
            containers = [
              { name = "worker", image = "worker:1" },
              { name = "app", image = "nginx:1.${var.v}", ports = [{ containerPort = 8080 }], env = [for name in ["Z", "DROPPED", "A"] : { name = name, value = lower(name) }] },
            ]
          }
        }
      }
    }
  }
  resource "kubernetes_manifest" "service" {
    manifest = {
      apiVersion = "v1"
      kind       = "Service"
      metadata   = { name = "app", namespace = var.ns }
      spec = { ports = [{ name = "web", port = 80, targetPort = 8080 + var.v }] }
    }
  }
steps:
  - {apply: ok, hides: differs from}
  - {plan: empty}
  - {apply: ok, v: 2, hides: replaced|differs from}
  - {plan: empty}
  - {apply: ok, v: 3, hides: differs from}
  - {plan: empty}
  - {patch: {spec: {template: {spec: {containers: [{name: a-proxy, image: 'evil:1'}]}}}}, as: person, manager: kubectl-edit, type: strategic}
  - {plan: changes, shows: 'evil:1'}
