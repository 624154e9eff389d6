about: A policy refuses any change to annotations. Wrapped writes of each kind succeed without a record, and plans are clean.
object: configmap/typed
webhooks:
  - resources: [configmaps]
    edits: [{set: /data/injected, value: one}]
terraform: |
  resource "kubernetes_config_map_v1" "typed" {
    for_each = toset(var.v == "1" ? ["typed"] : ["typed", "typed-new"])
    metadata {
      name      = each.key
      namespace = var.ns
    }
    data = { v = var.v }
  }
  resource "kubernetes_manifest" "manifest" {
    for_each = toset(var.v == "1" ? ["manifest"] : ["manifest", "manifest-new"])
    manifest = {
      apiVersion = "v1"
      kind       = "ConfigMap"
      metadata   = { name = each.key, namespace = var.ns }
      data       = { v = var.v }
    }
  }
  resource "kubernetes_labels" "part" {
    count       = var.v == "1" ? 0 : 1
    api_version = "v1"
    kind        = "ConfigMap"
    metadata {
      name      = "typed"
      namespace = var.ns
    }
    labels     = { "example.kubernetes.io/part" = "yes" }
    depends_on = [kubernetes_config_map_v1.typed]
  }
steps:
  - {apply: ok}
  - {webhook: 0, edits: [{set: /data/injected, value: two}]}
  - deny: >-
      has(object.metadata.selfLink) ||
      (oldObject == null ? has(object.metadata.annotations) : object.metadata.?annotations != oldObject.metadata.?annotations)
  - {hooktrail: [doctor, -n, $ns], exit: 1, shows: "validators +The ValidatingAdmissionPolicy 'harm-record-refused[^\n]* for what the recorder adds"}
  - {apply: ok, v: 2, shows: 'was not recorded.*ValidatingAdmissionPolicy'}
  - {live: {/data: {v: '2', injected: two}, /metadata/labels/example.kubernetes.io~1part: 'yes'}}
  - {object: configmap/manifest, live: {/data: {v: '2', injected: two}}}
  - {object: configmap/typed-new, live: {/data/injected: two, /metadata/annotations: null}}
  - {object: configmap/manifest-new, live: {/data/injected: two, /metadata/annotations: null}}
  - {plan: empty}
