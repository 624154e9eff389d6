about: Flags that the released relay added go when somebody asks for a fresh admission.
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
  - {apply: ok, env: {HOOKTRAIL_READMIT: '1'}}
  - live:
      /spec/template/spec/containers/name=app/image: nginx:1.2
      /spec/template/spec/containers/name=app/securityContext: {capabilities: {drop: [ALL]}}
      /spec/template/spec/containers/name=proxy/securityContext: {runAsUser: 1337}
  - {plan: empty, env: {HOOKTRAIL_READMIT: '1'}}
