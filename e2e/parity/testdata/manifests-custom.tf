# A Gadget has a structural schema with defaults, a Widget's settings preserve unknown fields, and a Blob has no schema.

resource "kubernetes_manifest" "defaults" {
  manifest = {
    apiVersion = "example.com/v1"
    kind       = "Gadget"
    metadata   = { name = "defaults", namespace = "manifests", labels = local.keys }
    spec       = {}
  }
}

resource "kubernetes_manifest" "gadget" {
  manifest = {
    apiVersion = "example.com/v1"
    kind       = "Gadget"
    metadata   = { name = "gadget", namespace = "manifests" }
    spec = {
      mode    = local.first ? null : "manual"
      enabled = local.second
      ratio   = var.v / 4
      target  = "${var.v}0%"
      tags    = keys(local.keys)
      options = local.keys
      ports   = [for name in local.first ? ["b", "c"] : ["a", "b"] : { name = name }]
    }
  }
  field_manager {
    force_conflicts = true
  }
}

resource "kubernetes_manifest" "empties" {
  manifest = {
    apiVersion = "example.com/v1"
    kind       = "Gadget"
    metadata   = { name = "empties", namespace = "manifests" }
    spec = {
      note    = local.first ? "" : null
      ratio   = 0
      tags    = local.first ? [] : ["a"]
      options = local.first ? {} : { a = "b" }
      ports   = []
    }
  }
}

resource "kubernetes_manifest" "computed" {
  computed_fields = ["spec.mode", "metadata.labels"]
  manifest = {
    apiVersion = "example.com/v1"
    kind       = "Gadget"
    metadata   = { name = "computed", namespace = "manifests" }
    spec       = { mode = "manual", options = local.keys, ratio = var.v }
  }
  field_manager {
    force_conflicts = true
  }
}

resource "kubernetes_manifest" "flag" {
  manifest = {
    apiVersion = "example.com/v1"
    kind       = "Widget"
    metadata   = { name = "flag", namespace = "manifests" }
    spec       = { size = var.v, settings = { debug = false } }
  }
  field_manager {
    force_conflicts = true
  }
}

resource "kubernetes_manifest" "count" {
  manifest = {
    apiVersion = "example.com/v1"
    kind       = "Widget"
    metadata   = { name = "count", namespace = "manifests" }
    spec       = { size = var.v, settings = { workers = 1 } }
  }
  field_manager {
    force_conflicts = true
  }
}

resource "kubernetes_manifest" "settings" {
  manifest = {
    apiVersion = "example.com/v1"
    kind       = "Widget"
    metadata   = { name = "settings", namespace = "manifests" }
    spec = {
      parameters   = local.keys
      requirements = [for key, value in local.keys : { key = key, values = [value] }]
      settings     = { release = var.v, nested = { mixed = [1, "two", { three = true }], list = [], map = {} } }
    }
  }
  field_manager {
    force_conflicts = true
  }
}

resource "kubernetes_manifest" "reshaped" {
  manifest = {
    apiVersion = "example.com/v1"
    kind       = "Widget"
    metadata   = { name = "reshaped", namespace = "manifests" }
    spec       = { settings = local.keys }
  }
}

resource "kubernetes_manifest" "blob" {
  manifest = {
    apiVersion = "example.com/v1"
    kind       = "Blob"
    metadata   = { name = "blob", namespace = "manifests" }
    spec       = { debug = false, text = "a", list = [1, 2], empty = {} }
  }
  field_manager {
    force_conflicts = true
  }
}

resource "kubernetes_manifest" "blob_flag" {
  manifest = {
    apiVersion = "example.com/v1"
    kind       = "Blob"
    metadata   = { name = "blob-flag", namespace = "manifests" }
    spec       = { debug = false }
  }
  field_manager {
    force_conflicts = true
  }
}

resource "kubernetes_manifest" "blob_changed" {
  manifest = {
    apiVersion = "example.com/v1"
    kind       = "Blob"
    metadata   = { name = "blob-changed", namespace = "manifests", labels = { team = "web" } }
    spec       = { keys = local.keys, big = 9007199254740993 }
  }
}
