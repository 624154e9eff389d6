about: A quantity is known by the schema, wherever it is. A version that reads like one is drift, and a respelled value can be updated.
object: ledger/app
existing:
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: ledgers.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {kind: Ledger, plural: ledgers}
      versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec:
                  type: object
                  properties:
                    version: {type: string}
                    volumes:
                      type: array
                      items:
                        type: object
                        properties:
                          name: {type: string}
                          size: {anyOf: [{type: integer}, {type: string}], x-kubernetes-int-or-string: true}
terraform: |
  resource "kubernetes_manifest" "app" {
    manifest = {
      apiVersion = "example.com/v1"
      kind       = "Ledger"
      metadata   = { name = "app", namespace = var.ns }
      spec       = { version = "1.10", volumes = [{ name = "data", size = "${var.v * 1024}Mi" }] }
    }
  }
steps:
  - {apply: ok}
  - {patch: {spec: {volumes: [{name: data, size: 1Gi}]}}, as: pipeline, manager: manager}
  - {plan: empty, as: reader}
  - {apply: ok, v: 2}
  - {live: {/spec/volumes/0/size: 2048Mi}}
  - {patch: {spec: {version: '1.1', volumes: [{name: data, size: 2Gi}]}}, as: pipeline, manager: manager}
  - {plan: changes, shows: '"1.1" -> "1.10"', hides: 2Gi}
