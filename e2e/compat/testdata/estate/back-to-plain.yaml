about: Plain Terraform plans and applies on state that the current CLI wrote.
steps:
  - {recorder: up}
  - {apply: ok}
  - {apply: ok, v: 2}
  - {plan: changes, stock: true, v: 3, shows: '0 to add, 7 to change, 0 to destroy'}
  # Left out are the two that plain Terraform cannot update: a manifest with a rewritten spec, and another manager's labels.
  - apply: ok
    stock: true
    args:
      - -target=kubernetes_deployment_v1.app
      - -target=kubernetes_secret_v1.app
      - -target=kubernetes_manifest.labelled
      - -target=kubernetes_annotations.shared
      - -target=kubernetes_config_map_v1.tiered
    shows: 0 added, 5 changed, 0 destroyed
  - {object: deployment/app, live: {/spec/template/spec/containers/name=app/image: 'mirror.example.com/nginx:1.3'}}
  - {object: widget/labelled, live: {/spec/version: '3', /metadata/labels/cost-center: '42'}}
  - {apply: ok, stock: true, args: [-destroy, -target=kubernetes_manifest.app], shows: 1 destroyed}
  - {apply: ok}
  - {plan: empty}
