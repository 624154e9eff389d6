about: Hand edits show against what the release wrote, before the current CLI has applied anything.
steps:
  - {recorder: released}
  - {apply: ok, released: true}
  # With no recorder to drop its entry, only the note in state tells that the Secret's value has changed.
  - {recorder: down}
  - {object: secret/app, patch: {data: {password: ZWRpdGVk}}, as: person, manager: kubectl-edit}
  - {recorder: up}
  - {object: deployment/app, patch: {spec: {template: {spec: {containers: [{name: proxy, image: 'edited:1'}]}}}}, type: strategic, as: person, manager: kubectl-edit}
  - {object: widget/app, patch: {spec: {channel: edited}}, as: person, manager: kubectl-edit}
  - {object: configmap/shared, patch: {metadata: {labels: {release: edited}}}, as: person, manager: kubectl-edit}
  - {object: configmap/tiered, patch: {metadata: {labels: {tier: gold}}}, as: person, manager: kubectl-edit}
  - {plan: changes, shows: 'gold.*edited:1.*vedited.*vetted-edited.*kubernetes_secret_v1.app will be updated.* 5 to change'}
