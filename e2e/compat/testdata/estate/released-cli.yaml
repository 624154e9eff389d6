about: The released CLI works with the current recorder.
steps:
  - {recorder: up}
  - {apply: ok, released: true}
  - {plan: empty, released: true}
  - {apply: ok, released: true, v: 2}
  - object: deployment/app
    live:
      /spec/template/spec/containers/name=app/image: mirror.example.com/nginx:1.2
      /spec/template/spec/containers/name=proxy/image: proxy:1
  - {object: secret/app, live: {/data/ca: aW5qZWN0ZWQ=, /data/password: c2VhbGVkdmF1bHQ6YXBw, /data/release: Mg==}}
  - {object: widget/app, live: {/spec/version: '2', /spec/channel: vetted-stable, /spec/requirements/key=arch/values: [amd64]}}
  - {object: configmap/shared, live: {/metadata/labels/release: v2, /metadata/annotations/release: '2'}}
  - {plan: empty, released: true}
  - {object: deployment/app, patch: {spec: {template: {spec: {containers: [{name: proxy, image: 'edited:1'}]}}}}, type: strategic, as: person, manager: kubectl-edit}
  - {plan: changes, released: true, shows: 'edited:1.* 1 to change'}
