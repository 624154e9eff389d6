about: A list element has a key that the provider never sends, and a field that the CRD defaults.
object: constraint/app
existing:
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: constraints.example.com}
  spec:
    group: example.com
    scope: Namespaced
    names: {kind: Constraint, plural: constraints}
    versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec:
              type: object
              properties:
                action: {type: string, default: deny}
                parameters:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    repos:
                      type: array
                      items: {type: string}
                    mode: {type: string, default: strict}
                    rules:
                      type: array
                      items:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          weight: {type: integer, default: 1}
terraform: |
  resource "kubernetes_manifest" "app" {
    manifest = {
      apiVersion = "example.com/v1"
      kind       = "Constraint"
      metadata   = { name = "app", namespace = var.ns }
      spec = { parameters = { repos = ["mirror-${var.v}"], rules = [{ name = "one" }] } }
    }
  }
steps:
- {apply: ok}
- {plan: empty}
- {apply: ok, v: 2, hides: must be replaced}
- live: {/spec/parameters/repos/0: mirror-2, /spec/parameters/rules/0/weight: 1}
- {plan: empty}
- patch:
    spec:
      parameters:
        repos: [edited]
  as: person
  manager: kubectl-edit
- {plan: changes, shows: edited}
