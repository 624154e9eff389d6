about: What the current recorder keeps of a tampered injection hides nothing from the released CLI, which still reads the record.
steps:
  - {recorder: up}
  - {apply: ok, released: true}
  - {hooktrail: [audit, -n, $ns, -o, json], released: true, save: accepted.json}
  - {hooktrail: [audit, -n, $ns, --baseline, accepted.json], shows: Nothing new}
  # The provider has no attribute for this field, so the released relay sees the sidecar as it was injected.
  - {object: deployment/app, patch: {spec: {template: {spec: {containers: [{name: proxy, resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}]}}}}, type: strategic, as: person, manager: kubectl-edit}
  - {object: secret/app, patch: {data: {ca: ZWRpdGVk}}, as: person, manager: kubectl-edit}
  - {plan: changes, released: true, shows: '"proxy".*kubernetes_secret_v1.app will be updated.* 2 to change'}
  - {hooktrail: [audit, -n, $ns], released: true, shows: 'name=app..image', hides: 'proxy|damaged'}
  - {hooktrail: [audit, -n, $ns, --baseline, accepted.json], exit: 2, shows: 'name=proxy. +added; NO LONGER MATCHES .person.*data.ca +added; NO LONGER'}
