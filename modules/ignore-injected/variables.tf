variable "namespaces" {
  description = "Namespaces in which to read records. They need not exist yet."
  type        = set(string)
}

variable "kinds" {
  description = "Namespaced kinds to read. Every object that is read is kept whole in the state."
  type        = list(object({ api_version = string, kind = string }))
  default = [
    { api_version = "v1", kind = "ConfigMap" },
    { api_version = "v1", kind = "Service" },
    { api_version = "v1", kind = "ServiceAccount" },
    { api_version = "apps/v1", kind = "Deployment" },
  ]

  validation {
    condition     = !contains(var.kinds[*].kind, "Secret")
    error_message = "Reading Secrets would copy their values into the state. Use `hooktrail suggest` for them."
  }
}

variable "cluster_kinds" {
  description = "Cluster-wide kinds to read, such as Namespace."
  type        = list(object({ api_version = string, kind = string }))
  default     = []

  validation {
    condition     = !contains(var.cluster_kinds[*].kind, "Secret")
    error_message = "Reading Secrets would copy their values into the state. Use `hooktrail suggest` for them."
  }
}

variable "label_selector" {
  description = "Read only the objects with these labels."
  type        = string
  default     = null
}
