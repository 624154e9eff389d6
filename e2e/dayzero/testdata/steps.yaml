about: An estate that plain Terraform applied plans clean at once, keeps its injections, and then needs no dry run.
object: deployments,statefulsets,daemonsets,cronjobs,jobs,services,ingresses,pvc,configmaps,secrets,roles,rolebindings,serviceaccounts,widgets
steps:
  - {apply: ok, stock: true, shows: 30 added}
  - {plan: changes, stock: true, as: reader, dry_runs: 0, shows: 'must be replaced.*2 to add, 17 to change, 2 to destroy'}

  # The items are the whole objects, with their resourceVersions.
  - {plan: empty, writes: 0, unchanged: [/items]}

  - {object: configmap/api, patch: {metadata: {labels: {by: hand}}}, as: person, manager: kubectl-label}
  - {object: deployment/web, patch: {spec: {template: {spec: {containers: [{name: app, image: 'edited:1'}]}}}}, type: strategic, as: person, manager: kubectl-set}
  - {object: widget/a, patch: {spec: {size: 99}}, as: person, manager: kubectl-edit}
  - {object: role/app, patch: [{op: replace, path: /rules/0/verbs, value: [deletecollection]}], type: json, as: person, manager: kubectl-edit}
  - {plan: changes, writes: 0, shows: '"hand".*edited:1.*99 -> 1.*deletecollection.*0 to add, 4 to change, 0 to destroy'}

  - {apply: ok, v: 2, shows: '0 added, 30 changed, 0 destroyed'}
  - object: deployment/web
    live:
      /metadata/labels: {release: '2', cost-center: '42'}
      /spec/template/spec/containers/name=app/image: mirror.example.com/nginx:1.2
      /spec/template/spec/containers/name=app/env/0/name: MODE
      /spec/template/spec/containers/name=proxy/image: proxy:1
      /spec/template/spec/nodeSelector: null
  - {object: deployment/cart, live: {/metadata/labels: {release: '2', cost-center: '42'}, /spec/template/spec/containers/name=proxy/image: 'proxy:1'}}
  - {object: statefulset/db, live: {/spec/template/spec/containers/name=proxy/image: 'proxy:1'}}
  - {object: daemonset/agent, live: {/spec/template/spec/containers/name=proxy/image: 'proxy:1'}}
  - {object: job/migrate, live: {/metadata/labels/cost-center: '42', /spec/template/spec/containers/name=proxy/image: 'proxy:1'}}
  - {object: cronjob/backup, live: {/spec/jobTemplate/spec/template/spec/tolerations: [{key: spot, operator: Exists}]}}
  - {object: cronjob/report, live: {/spec/jobTemplate/spec/template/spec/tolerations: [{key: spot, operator: Exists}]}}
  - {object: service/api, live: {/spec/selector: {app: api, tenant: a}}}
  - {object: service/cart, live: {/spec/selector: {app: cart, tenant: a}}}
  - {object: ingress/app, live: {/metadata/labels/cost-center: '42', /spec/rules/0/host: dev.app.example.com}}
  - {object: pvc/app, live: {/metadata/labels/cost-center: '42', /spec/storageClassName: encrypted-standard}}
  - {object: configmap/api, live: {/metadata/labels: {release: '2', cost-center: '42'}, /data: {mode: api}}}
  - {object: configmap/cart, live: {/metadata/labels: {release: '2', cost-center: '42'}}}
  - {object: secret/db, live: {/data/ca: aW5qZWN0ZWQ=, /data/password: cmVzb2x2ZWQ=}}
  - {object: role/app, live: {/rules/0/verbs: [get], /rules/1: null}} # The plan showed the whole edited list.
  - {object: rolebinding/app, live: {/subjects/name=auditors/kind: Group}}
  - {object: serviceaccount/app, live: {/imagePullSecrets: [{name: mirror}]}}
  - {object: serviceaccount/cart, live: {/imagePullSecrets: [{name: mirror}]}}
  - {object: widget/a, live: {/spec/version: '2', /spec/size: 1, /spec/parameters: {owner: a, region: north}}}

  - {plan: empty, as: reader, dry_runs: 0, writes: 0}
