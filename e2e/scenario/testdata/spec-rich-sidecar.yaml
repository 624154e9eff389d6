about: A sidecar and volumes that use most of the API are injected once, and keep their meaning through an update.
object: deployment/app
webhooks:
  - resources: [deployments]
    operations: [CREATE]
    edits:
      - prepend: /spec/template/spec/containers
        value:
          name: proxy
          image: proxy:1
          args: [--port, '1', --port, '2']
          ports: [{containerPort: 15001}, {containerPort: 15090, name: metrics}]
          env:
            - {name: EMPTY}
            - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - {name: CPU, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}
            - {name: KEY, valueFrom: {secretKeyRef: {name: s, key: k}}}
          envFrom: [{configMapRef: {name: c}}]
          resources: {limits: {cpu: 2000m, memory: 1Gi}, requests: {cpu: 100m}}
          readinessProbe: {httpGet: {path: /ready, port: 15021, httpHeaders: [{name: a, value: b}]}, initialDelaySeconds: 1}
          livenessProbe: {tcpSocket: {port: metrics}}
          startupProbe: {grpc: {port: 15021}}
          lifecycle: {preStop: {exec: {command: [sleep, '5']}}}
          securityContext: {allowPrivilegeEscalation: false, runAsUser: 1337, capabilities: {drop: [ALL]}}
          volumeMounts: [{name: certs, mountPath: /certs, readOnly: true}, {name: token, mountPath: /token}]
      - {append: /spec/template/spec/initContainers, value: {name: init, image: 'init:1', securityContext: {privileged: true, runAsUser: 0}}}
      - {append: /spec/template/spec/volumes, value: {name: certs, secret: {secretName: certs, optional: true, items: [{key: a, path: a, mode: 256}]}}}
      - {append: /spec/template/spec/volumes, value: {name: token, projected: {sources: [{serviceAccountToken: {path: t, audience: mesh}}, {configMap: {name: ca}}]}}}
      - {append: /spec/template/spec/volumes, value: {name: info, downwardAPI: {items: [{path: labels, fieldRef: {fieldPath: metadata.labels}}]}}}
      - {append: /spec/template/spec/volumes, value: {name: memory, emptyDir: {medium: Memory, sizeLimit: 10Mi}}}
      - {append: /spec/template/spec/volumes, value: {name: scratch, emptyDir: {}}}
      - {append: /spec/template/spec/volumes, value: {name: host, hostPath: {path: /run}}}
      - {append: /spec/template/spec/volumes, value: {name: config, configMap: {name: c}}}
      - {append: /spec/template/spec/volumes, value: {name: csi, csi: {driver: example.com, volumeAttributes: {a: b}}}}
terraform: |
  resource "kubernetes_deployment_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    wait_for_rollout = false
    spec {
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
  - {apply: ok, v: 3}
  - {plan: empty}
  - live:
      /spec/template/spec/containers/0/securityContext/allowPrivilegeEscalation: false
      /spec/template/spec/containers/1/image: nginx:1.3
      /spec/template/spec/initContainers/0/securityContext: {privileged: true, runAsUser: 0}
      /spec/template/spec/volumes/name=certs/secret/items/0/mode: 256
  - {patch: {spec: {template: {spec: {containers: [{name: proxy, image: 'evil:1'}]}}}}, as: person, manager: kubectl-edit, type: strategic}
  - {plan: changes, shows: 'evil:1', hides: 'init:1'}
