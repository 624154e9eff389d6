about: The current CLI works with the released recorder.
steps:
  - {recorder: released}
  - {apply: ok}
  - {plan: empty}
  - {apply: ok, v: 2}
  - object: deployment/app
    live:
      /spec/template/spec/containers/name=app/image: mirror.example.com/nginx:1.2
      /spec/template/spec/containers/name=proxy/image: proxy:1
  - {object: secret/app, live: {/data/ca: aW5qZWN0ZWQ=, /data/password: c2VhbGVkdmF1bHQ6YXBw, /data/release: Mg==}}
  - {object: widget/app, live: {/spec/version: '2', /spec/channel: vetted-stable, /spec/requirements/key=arch/values: [amd64]}}
  - {object: configmap/shared, live: {/metadata/labels/release: v2, /metadata/annotations/release: '2'}}
  - {plan: empty}
  - {object: deployment/app, patch: {spec: {template: {spec: {containers: [{name: proxy, image: 'edited:1'}]}}}}, type: strategic, as: person, manager: kubectl-edit}
  - {plan: changes, shows: 'edited:1.* 1 to change'}
