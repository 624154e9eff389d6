about: Flags that the released relay added roll no pod by themselves, and go with the pod template's next change.
steps:
  - {recorder: released}
  - {apply: ok, released: true}
  - {apply: ok, released: true, v: 2}
  - live:
      /spec/template/spec/containers/name=app/securityContext/allowPrivilegeEscalation: true
      /spec/template/spec/containers/name=app/securityContext/privileged: false
      /spec/template/spec/containers/name=proxy/securityContext/allowPrivilegeEscalation: true
      /spec/template/spec/containers/name=proxy/securityContext/privileged: false
  - {recorder: up}
  - {plan: empty}
  - {apply: ok, v: 3, unchanged: [/spec/template]}
  - {live: {/spec/replicas: 2}}
  - {plan: empty}
  - {apply: ok, v: 4}
  - live:
      /spec/template/spec/containers/name=app/image: nginx:1.4
      /spec/template/spec/containers/name=app/securityContext: {capabilities: {drop: [ALL]}}
      /spec/template/spec/containers/name=proxy/securityContext: {runAsUser: 1337}
  - {plan: empty}
