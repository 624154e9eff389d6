webhooks:
  # Additions, on creation only.
  - resources: [deployments, statefulsets, daemonsets, cronjobs, jobs, services, ingresses, persistentvolumeclaims,
      configmaps, secrets, roles, rolebindings, serviceaccounts, widgets]
    operations: [CREATE]
    edits:
      - {set: /metadata/labels/cost-center, value: '42'}
      - {append: /spec/template/spec/containers, value: {name: proxy, image: 'proxy:1'}, when: /spec/template}
      - {append: /spec/jobTemplate/spec/template/spec/tolerations, value: {key: spot, operator: Exists}, when: /spec/jobTemplate}
      - {set: /spec/selector/tenant, value: a, when: /spec/ports}
      - {set: /data/ca, value: aW5qZWN0ZWQ=, when: /data/password}
      - {append: /rules, value: {apiGroups: [apps], resources: [injected], verbs: [get]}, when: /rules}
      - {append: /subjects, value: {apiGroup: rbac.authorization.k8s.io, kind: Group, name: auditors}, when: /subjects}
      - {append: /imagePullSecrets, value: {name: mirror}, when: /automountServiceAccountToken}
      - {set: /spec/parameters/region, value: north, when: /spec/parameters}
  # Rewrites, on every write.
  - resources: [deployments, statefulsets, daemonsets, cronjobs, jobs, ingresses, secrets, widgets]
    edits:
      - {prefix: /spec/template/spec/containers/name=app/image, value: mirror.example.com/, when: /spec/template}
      - {prefix: /spec/jobTemplate/spec/template/spec/containers/name=app/image, value: mirror.example.com/, when: /spec/jobTemplate}
      - {prefix: /spec/rules/0/host, value: dev., when: /spec/rules}
      - {set: /data/password, value: cmVzb2x2ZWQ=, when: /data/password}
      - {prefix: /spec/channel, value: vetted-, when: /spec/channel}
  # Removals and order, on every write.
  - resources: [deployments, statefulsets, configmaps, widgets]
    edits:
      - {remove: /data/debug, when: /data/debug}
      - {remove: /spec/template/spec/nodeSelector, when: /spec/template/spec/nodeSelector}
      - {sort: /spec/template/spec/containers/name=app/env, value: name, when: /spec/template/spec/containers/name=app/env}
      - {sort: /spec/requirements, value: key, when: /spec/requirements}
  # An immutable field.
  - resources: [persistentvolumeclaims]
    operations: [CREATE]
    edits:
      - {prefix: /spec/storageClassName, value: encrypted-}
