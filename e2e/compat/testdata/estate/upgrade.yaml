about: State, notes, records and an audit baseline from the release hold after an upgrade, and survive an update.
recorder_policy: {adopters: {groups: [system:masters]}}
steps:
  - {recorder: released}
  - {apply: ok, released: true}
  - {apply: ok, released: true, v: 2}
  - {object: configmap/shared, live: {/metadata/managedFields/manager=Terraform-labels-hkFbA3qxrbms/operation: Apply}}
  - {hooktrail: [audit, -n, $ns, -o, json], released: true, save: accepted.json}
  # The order is the changelog's: the CLI, the recorder, and adopt.
  - {plan: empty, writes: 0, shows: 'version 1.*hooktrail adopt'}
  - {recorder: up}
  - {plan: empty, writes: 0}
  - {hooktrail: [audit, -n, $ns], shows: 'proxy.*unverified'}
  - {hooktrail: [adopt, --all, -n, $ns, --yes]}
  - {hooktrail: [audit, -n, $ns], shows: proxy, hides: unverified}
  - {plan: empty, writes: 0, hides: Warning}
  - {hooktrail: [audit, -n, $ns, --baseline, accepted.json], shows: Nothing new}
  - {apply: ok, v: 3, shows: '0 added, 7 changed, 0 destroyed'}
  - object: deployment/app
    live:
      /spec/template/spec/containers/name=app/image: mirror.example.com/nginx:1.3
      /spec/template/spec/containers/name=proxy/image: proxy:1
  - {object: secret/app, live: {/data/ca: aW5qZWN0ZWQ=, /data/password: c2VhbGVkdmF1bHQ6YXBw, /data/release: Mw==}}
  - {object: widget/app, live: {/spec/version: '3', /spec/channel: vetted-stable, /spec/requirements/key=arch/values: [amd64]}}
  - {object: configmap/shared, live: {/metadata/labels/release: v3, /metadata/annotations/release: '3'}}
  - {object: configmap/shared, live: {/metadata/managedFields/manager=Terraform-labels-hkFbA3qxrbms/operation: Apply}}
  - {object: configmap/tiered, live: {/metadata/labels/tier: null}}
  - {plan: empty}
  - {object: deployment/app, patch: {spec: {template: {spec: {containers: [{name: proxy, image: 'edited:1'}]}}}}, type: strategic, as: person, manager: kubectl-edit}
  - {plan: changes, shows: 'edited:1.* 1 to change'}
