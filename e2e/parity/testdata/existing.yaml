# What both clusters hold before Terraform runs.
{apiVersion: v1, kind: Namespace, metadata: {name: typed}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: typed}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: typed-existing}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: typed-existing}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: manifests}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: manifests}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: references}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: references}}
---
{apiVersion: v1, kind: Node, metadata: {name: typed-node}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: labelled, namespace: typed-existing, labels: {theirs: kept}}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: filled, namespace: typed-existing}, data: {theirs: kept}}
---
{apiVersion: v1, kind: Secret, metadata: {name: filled, namespace: typed-existing}, stringData: {theirs: kept}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: annotated, namespace: typed-existing}
spec:
  selector: {matchLabels: {app: annotated}}
  template:
    metadata: {labels: {app: annotated}}
    spec: {containers: [{name: main, image: app, env: [{name: theirs, value: kept}]}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: configured, namespace: typed-existing}
spec:
  selector: {matchLabels: {app: configured}}
  template:
    metadata: {labels: {app: configured}}
    spec: {containers: [{name: main, image: app, env: [{name: theirs, value: kept}]}]}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: blobs.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Blob, plural: blobs}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Gadget, plural: gadgets}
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
                mode: {type: string, default: auto}
                enabled: {type: boolean, default: true}
                ratio: {type: number}
                note: {type: string, nullable: true}
                target: {x-kubernetes-int-or-string: true}
                tags: {type: array, items: {type: string}}
                options: {type: object, additionalProperties: {type: string}}
                retry:
                  type: object
                  default: {}
                  properties:
                    limit: {type: integer, default: 3}
                ports:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items:
                    type: object
                    required: [name]
                    properties:
                      name: {type: string}
                      protocol: {type: string, default: TCP}
