output "ignore_labels" {
  description = "Anchored patterns for the provider's ignore_labels: each label that a record shows as added, with its recorded value."
  value       = local.patterns.labels
}

output "ignore_annotations" {
  description = "The same for ignore_annotations."
  value       = local.patterns.annotations
}
