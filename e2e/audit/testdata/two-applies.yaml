about: Terraform creates the estate, and then updates all of it.
steps:
  - {apply: ok, shows: 30 added}
  - {apply: ok, v: 2, shows: 30 changed}
