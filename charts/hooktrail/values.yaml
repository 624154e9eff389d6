# `make generate` turns this file into README.md's table and values.schema.json. The comment
# above a value describes it. A line "@schema {...}" adds JSON Schema keywords, and makes the value
# one row whose content is checked by those keywords alone.

image:
  # Where you pushed the image. None is published yet.
  repository: hooktrail
  # Empty means the chart's appVersion.
  tag: ""
  # Such as `sha256:...`. It wins over the tag.
  # @schema {"pattern": "^(sha256:[0-9a-f]{64})?$"}
  digest: ""
  # The container's pull policy.
  # @schema {"enum": ["Always", "IfNotPresent", "Never"]}
  pullPolicy: IfNotPresent
  # Names of Secrets with registry credentials.
  # @schema {"items": {"type": "string"}}
  pullSecrets: []

# Report injections to the audit log and the metrics, and store nothing on objects.
observeOnly: false

policy:
  # The field managers under which Terraform writes. Add `kubectl` for `kubectl_manifest` with server-side apply only if
  # nobody uses that name by hand.
  # @schema {"items": {"type": "string", "minLength": 1}, "minItems": 1}
  managers: [Terraform, HashiCorp]
  # The controllers whose own labels, annotations and finalizers are hidden. Setting this replaces the defaults.
  # @schema {"items": {"$ref": "#/definitions/rule"}}
  controllers:
    - name: kubernetes
      users:
        - system:serviceaccount:kube-system:*
        - system:kube-controller-manager
        - system:kube-scheduler
    - name: olm
      users:
        - system:serviceaccount:olm:olm-operator-serviceaccount
        - system:serviceaccount:openshift-operator-lifecycle-manager:olm-operator-serviceaccount
    - name: rancher
      users:
        - system:serviceaccount:cattle-system:rancher
        - system:serviceaccount:cattle-system:cattle
    - name: openshift
      users:
        - system:serviceaccount:openshift-infra:*
        - system:serviceaccount:openshift-controller-manager:openshift-controller-manager-sa
        - system:serviceaccount:openshift-service-ca:service-ca
    - name: cert-manager
      users:
        - system:serviceaccount:cert-manager:cert-manager
        - system:serviceaccount:cert-manager:cert-manager-cainjector
    - name: reloader
      users:
        - system:serviceaccount:reloader:reloader
        - system:serviceaccount:reloader:reloader-reloader
        - system:serviceaccount:default:reloader-reloader
  # Rules beside the defaults. Each has `name` and `users`, and may have `kinds`, `paths` and `scaleManagers`.
  # @schema {"items": {"$ref": "#/definitions/rule"}}
  extraControllers: []
  adopters:
    # Users who may run `hooktrail adopt`, and so hide any field.
    # @schema {"items": {"type": "string"}}
    users: []
    # Groups who may do the same.
    # @schema {"items": {"type": "string"}}
    groups: []
  # Write records even where that can fail a `kubernetes_manifest` applied without `hooktrail run`.
  recordPlainApplies: false

webhook:
  # The port of the pods and the Service. Private GKE clusters let the control plane reach 10250.
  # @schema {"minimum": 1024, "maximum": 65535}
  port: 10250
  # How long the API server waits for each call before it lets the write pass unrecorded.
  # @schema {"minimum": 1, "maximum": 30}
  timeoutSeconds: 3
  # Namespaces that the recorder never sees. Its own is always among them.
  # @schema {"items": {"type": "string"}}
  excludedNamespaces: [kube-system]
  # A label selector that narrows the namespaces further.
  # @schema {"$ref": "#/definitions/labelSelector"}
  namespaceSelector: {}
  # A label selector on objects.
  # @schema {"$ref": "#/definitions/labelSelector"}
  objectSelector: {}
  # Admission rules in place of the wildcard, where a cluster forbids that. List each resource with its `/status`.
  # @schema {"items": {"type": "object"}}
  rules: []
  # Annotations for both webhook configurations, as for a CA injector.
  # @schema {"additionalProperties": {"type": "string"}}
  annotations: {}
  # A ConfigMap with `ca.crt`. If set, only callers with a client certificate from that authority are admitted.
  clientCAConfigMap: ""

certificate:
  # `chart` makes one and keeps it across upgrades. Where Helm cannot look at the cluster, as under Argo CD, use
  # `cert-manager` or `secret`.
  # @schema {"enum": ["chart", "cert-manager", "secret"]}
  source: chart
  # For `cert-manager`: an issuer of your own, which must fill in `ca.crt`. Empty makes a private authority.
  # @schema {"additionalProperties": false, "properties": {"name": {"type": "string"}, "kind": {"type": "string"}, "group": {"type": "string"}}}
  issuerRef: {}
  # For `secret`: a TLS Secret in the release's namespace, valid for `hooktrail.NAMESPACE.svc`.
  secretName: ""
  # For `secret`: the authority's certificate as PEM. Empty reads the Secret's `ca.crt`, or leaves it to an injector.
  caBundle: ""

keys:
  # A Secret whose `keys` entry holds the replicas' shared keys, one on each line. If empty, the chart makes and keeps one
  # along with its own certificate, and with any other certificate the key is derived from the TLS key.
  secretName: ""

metrics:
  # The port of the metrics and probes, in plain HTTP.
  # @schema {"minimum": 1024, "maximum": 65535}
  port: 9402
  serviceMonitor:
    # Create a ServiceMonitor for the Prometheus Operator.
    enabled: false
    # Labels by which your Prometheus selects it.
    # @schema {"additionalProperties": {"type": "string"}}
    labels: {}
    # The time between scrapes.
    interval: 30s
  alerts:
    # Create a PrometheusRule.
    enabled: false
    # Labels by which your Prometheus selects it.
    # @schema {"additionalProperties": {"type": "string"}}
    labels: {}
  dashboard:
    # Create a ConfigMap with a Grafana dashboard.
    enabled: false
    # Labels by which Grafana's sidecar finds it.
    # @schema {"additionalProperties": {"type": "string"}}
    labels: {grafana_dashboard: "1"}

networkPolicy:
  # Create a NetworkPolicy that allows the two ports in and nothing out.
  enabled: false
  # Peers that may call the webhooks: the API server's addresses. Empty allows any.
  # @schema {"items": {"type": "object"}}
  webhookFrom: []
  # Peers that may read the metrics. Empty allows any.
  # @schema {"items": {"type": "object"}}
  metricsFrom: []

# The number of pods.
# @schema {"minimum": 0}
replicas: 2

podDisruptionBudget:
  # Create a disruption budget.
  enabled: true
  # How many pods a drain may take at once.
  # @schema {"type": ["integer", "string"]}
  maxUnavailable: 1

# Use the node's network, where the control plane cannot reach pods. Change `webhook.port` too: the kubelet has 10250.
hostNetwork: false

# The least severe level that is logged. `debug` names each write whose snapshot was lost.
# @schema {"enum": ["debug", "info", "error"]}
logLevel: info

# The container's resources. The recorder's own memory budget is made for a limit of 256Mi.
# @schema {}
resources:
  requests: {cpu: 100m, memory: 64Mi}
  limits: {memory: 256Mi}

# The pods' security context. The image's user is 65532; none is set here, so that OpenShift can choose one.
# @schema {}
podSecurityContext:
  runAsNonRoot: true
  seccompProfile: {type: RuntimeDefault}

# The container's security context.
# @schema {}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}

# How pods are spread. A constraint without a `labelSelector` gets the pods' own.
# @schema {"items": {"type": "object"}}
topologySpreadConstraints:
  - {topologyKey: kubernetes.io/hostname, maxSkew: 1, whenUnsatisfiable: ScheduleAnyway}
  - {topologyKey: topology.kubernetes.io/zone, maxSkew: 1, whenUnsatisfiable: ScheduleAnyway}

# The pods' node selector.
# @schema {"additionalProperties": {"type": "string"}}
nodeSelector: {kubernetes.io/os: linux}

# The pods' tolerations.
# @schema {"items": {"type": "object"}}
tolerations: []

# The pods' affinity.
# @schema {}
affinity: {}

# The pods' priority class.
priorityClassName: ""

# Further labels for the pods.
# @schema {"additionalProperties": {"type": "string"}}
podLabels: {}

# Further annotations for the pods.
# @schema {"additionalProperties": {"type": "string"}}
podAnnotations: {}

# Annotations for the Service, as for OpenShift's serving certificates.
# @schema {"additionalProperties": {"type": "string"}}
serviceAnnotations: {}

# Unused. Helm passes it to every subchart.
# @schema {}
global: {}
