about: The refusal of a dry run quotes the whole pod template, with a sensitive variable in it.
webhooks:
  - resources: [jobs]
    edits:
      - {set: /metadata/labels/team, value: a}
terraform: |
  variable "password" {
    sensitive = true
    default   = "hunter2"
  }
  resource "kubernetes_manifest" "app" {
    computed_fields = ["metadata.labels", "metadata.annotations", "spec.template.metadata.labels"]
    manifest = {
      apiVersion = "batch/v1"
      kind       = "Job"
      metadata   = { name = "app", namespace = var.ns }
      spec = { template = { spec = {
        restartPolicy = "Never"
        containers    = [{ name = "app", image = "app:${var.v}", env = [{ name = "PASSWORD", value = var.password }] }]
      } } }
    }
  }
steps:
  - {apply: ok}
  - {plan: changes, v: 2, hides: hunter2, shows: 'could not be asked.*field\s+is\s+immutable;\s+at\s+spec.template'}
