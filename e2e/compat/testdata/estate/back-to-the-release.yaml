about: The released CLI plans and applies on state that the current one wrote.
steps:
  - {recorder: up}
  - {apply: ok}
  - {apply: ok, v: 2}
  - {plan: changes, released: true, v: 4, args: [-out=saved], shows: '0 to add, 7 to change, 0 to destroy'}
  - {apply: ok, released: true, args: [saved]}
  - object: deployment/app
    live:
      /spec/template/spec/containers/name=app/image: mirror.example.com/nginx:1.4
      /spec/template/spec/containers/name=proxy/image: proxy:1
  - {object: secret/app, live: {/data/ca: aW5qZWN0ZWQ=, /data/password: c2VhbGVkdmF1bHQ6YXBw, /data/release: NA==}}
  - {object: widget/app, live: {/spec/version: '4', /spec/channel: vetted-stable, /spec/requirements/key=arch/values: [amd64]}}
  - {object: configmap/shared, live: {/metadata/labels/release: v4, /metadata/annotations/release: '4'}}
  - {plan: empty, released: true}
  - {plan: empty}
