terraform {
  required_version = ">= 1.3"
  required_providers {
    kubernetes = {
      source  = "hashicorp/kubernetes"
      version = ">= 2.38"
    }
  }
}

locals {
  lists = merge(
    { for pair in setproduct(var.kinds, var.namespaces) : "${pair[0].api_version} ${pair[0].kind} ${pair[1]}" => merge(pair[0], { namespace = pair[1] }) },
    { for kind in var.cluster_kinds : "${kind.api_version} ${kind.kind}" => merge(kind, { namespace = null }) },
  )
}

# Unlike the typed data sources, this one keeps the record annotation.
data "kubernetes_resources" "objects" {
  for_each       = local.lists
  api_version    = each.value.api_version
  kind           = each.value.kind
  namespace      = each.value.namespace
  label_selector = var.label_selector
}

locals {
  objects = flatten([
    for key, list in data.kubernetes_resources.objects : [
      for object in try(list.objects[*], []) : {
        kind     = local.lists[key].kind
        group    = regex("^(?:.*/)?", local.lists[key].api_version)
        metadata = object.metadata
        record   = try(jsondecode(object.metadata.annotations["hooktrail.admission.kubernetes.io/record"]), null)
      }
    ]
  ])

  # A record in a later format, or one that a controller copied from another object, explains nothing.
  recorded = [
    for object in local.objects : object if try(
      contains([1, 2], object.record.version) &&
      object.record.object.kind == object.kind &&
      regex("^(?:.*/)?", object.record.object.apiVersion) == object.group &&
      try(object.record.object.namespace, null) == object.metadata.namespace &&
      try(object.record.object.name == object.metadata.name, startswith(object.metadata.name, substr(object.record.object.generateName, 0, 58))),
      false
    )
  ]

  added = flatten([
    for object in local.recorded : try([
      for entry in object.record.entries : {
        map    = entry.path[1]
        key    = entry.path[2]
        digest = entry.digest
        value  = object.metadata[entry.path[1]][entry.path[2]]
        # length() counts characters, and a digest counts bytes.
        bytes = floor(length(trimsuffix(trimsuffix(base64encode(object.metadata[entry.path[1]][entry.path[2]]), "="), "=")) * 3 / 4)
      }
      if try(entry.op == "added" && length(entry.path) == 3 && entry.path[0] == "metadata" && contains(["labels", "annotations"], entry.path[1]) && object.metadata[entry.path[1]][entry.path[2]] != null, false)
    ], [])
  ])

  # A digest is the start of the SHA-256 of "LENGTH:TEXT" in URL-safe base64. A text of more than 253 bytes stands in by its own hash.
  matching = [
    for field in local.added : field if field.digest == substr(replace(replace(base64sha256(
      field.bytes <= 253
      ? "${field.bytes}:${field.value}"
      : "44:\u0000${replace(replace(trimsuffix(base64sha256(field.value), "="), "+", "-"), "/", "_")}"
    ), "+", "-"), "/", "_"), 0, 12)
  ]

  # The dot is the only character in a Kubernetes key that has a meaning in a pattern.
  patterns = {
    for name in ["labels", "annotations"] : name => sort(distinct([
      for field in local.matching : "^${replace(field.key, ".", "\\.")}$" if field.map == name
    ]))
  }
}
