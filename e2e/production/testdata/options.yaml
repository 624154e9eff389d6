# A value other than the default for every option that needs no CRD.
image:
  repository: registry.example.com/hooktrail
  tag: "1.0"
  digest: sha256:0000000000000000000000000000000000000000000000000000000000000000
  pullPolicy: Always
  pullSecrets: [pull]
observeOnly: true
policy:
  controllers: []
webhook:
  port: 10260
  excludedNamespaces: []
  namespaceSelector:
    matchLabels: {tier: apps}
    matchExpressions: [{key: opt-out, operator: DoesNotExist}]
  objectSelector:
    matchLabels: {managed: "true"}
  rules:
    - {operations: [CREATE, UPDATE], apiGroups: [apps], apiVersions: [v1], resources: [deployments, deployments/status]}
  annotations: {example.com/inject: "true"}
  clientCAConfigMap: callers
certificate: {source: secret, secretName: "123", injected: true}
keys: {secretName: keys}
signing: {secretName: "456", certificate: a certificate, readers: [auditors]}
metrics:
  port: 10261
  dashboard: {enabled: true}
networkPolicy:
  enabled: true
  webhookFrom: [{ipBlock: {cidr: 127.0.0.0/8}}]
  metricsFrom: [{namespaceSelector: {matchLabels: {role: monitoring}}}]
replicas: 3
podDisruptionBudget: {maxUnavailable: 50%}
hostNetwork: true
topologySpreadConstraints:
  - {topologyKey: rack, maxSkew: 2, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {a: b}}}
tolerations: [{key: dedicated, operator: Exists}]
affinity:
  nodeAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      nodeSelectorTerms: [{matchExpressions: [{key: pool, operator: Exists}]}]
priorityClassName: system-cluster-critical
podLabels: {team: "7"}
podAnnotations: {example.com/scrape: "true"}
serviceAnnotations: {example.com/serving-cert: "123"}
