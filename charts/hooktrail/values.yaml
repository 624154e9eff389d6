# `make generate` turns this file into README.md's table and values.schema.json. The comment
# above a value describes it. A line "@schema {...}" adds JSON Schema keywords, and makes the value
# one row whose content is checked by those keywords alone.

# Install the recorder. A parent chart can name this in its `condition`.
enabled: true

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
  # The field managers whose objects are recorded; `*` stands for any text. Give a `kubernetes_manifest`'s own manager by
  # its exact name. Add `kubectl` for `kubectl_manifest` with server-side apply only if nobody uses that name by hand.
  # @schema {"items": {"type": "string", "minLength": 1}, "minItems": 1}
  managers: [Terraform, HashiCorp, terraform-provider-helm*]
  # The controllers whose own labels, annotations and finalizers are hidden. Setting this replaces the defaults.
  # @schema {"items": {"$ref": "#/definitions/rule"}}
  controllers:
    - name: kubernetes
      users:
        - system:kube-controller-manager
        - system:kube-scheduler
        - system:serviceaccount:kube-system:attachdetach-controller
        - system:serviceaccount:kube-system:bootstrap-signer
        - system:serviceaccount:kube-system:certificate-controller
        - system:serviceaccount:kube-system:clusterrole-aggregation-controller
        - system:serviceaccount:kube-system:cronjob-controller
        - system:serviceaccount:kube-system:daemon-set-controller
        - system:serviceaccount:kube-system:deployment-controller
        - system:serviceaccount:kube-system:device-taint-eviction-controller
        - system:serviceaccount:kube-system:disruption-controller
        - system:serviceaccount:kube-system:endpoint-controller
        - system:serviceaccount:kube-system:endpointslice-controller
        - system:serviceaccount:kube-system:endpointslicemirroring-controller
        - system:serviceaccount:kube-system:ephemeral-volume-controller
        - system:serviceaccount:kube-system:expand-controller
        - system:serviceaccount:kube-system:generic-garbage-collector
        - system:serviceaccount:kube-system:horizontal-pod-autoscaler
        - system:serviceaccount:kube-system:job-controller
        - system:serviceaccount:kube-system:kube-apiserver-serving-clustertrustbundle-publisher
        - system:serviceaccount:kube-system:legacy-service-account-token-cleaner
        - system:serviceaccount:kube-system:namespace-controller
        - system:serviceaccount:kube-system:node-controller
        - system:serviceaccount:kube-system:persistent-volume-binder
        - system:serviceaccount:kube-system:pod-garbage-collector
        - system:serviceaccount:kube-system:podcertificaterequestcleaner
        - system:serviceaccount:kube-system:podgroup-protection-controller
        - system:serviceaccount:kube-system:pv-protection-controller
        - system:serviceaccount:kube-system:pvc-protection-controller
        - system:serviceaccount:kube-system:replicaset-controller
        - system:serviceaccount:kube-system:replication-controller
        - system:serviceaccount:kube-system:resource-claim-controller
        - system:serviceaccount:kube-system:resourcepoolstatusrequest-controller
        - system:serviceaccount:kube-system:resourcequota-controller
        - system:serviceaccount:kube-system:root-ca-cert-publisher
        - system:serviceaccount:kube-system:route-controller
        - system:serviceaccount:kube-system:selinux-warning-controller
        - system:serviceaccount:kube-system:service-account-controller
        - system:serviceaccount:kube-system:service-cidrs-controller
        - system:serviceaccount:kube-system:service-controller
        - system:serviceaccount:kube-system:statefulset-controller
        - system:serviceaccount:kube-system:storage-version-garbage-collector
        - system:serviceaccount:kube-system:storage-version-migrator-controller
        - system:serviceaccount:kube-system:token-cleaner
        - system:serviceaccount:kube-system:ttl-after-finished-controller
        - system:serviceaccount:kube-system:ttl-controller
        - system:serviceaccount:kube-system:validatingadmissionpolicy-status-controller
        - system:serviceaccount:kube-system:volumeattributesclass-protection-controller
    - name: cloud-controller-manager
      users:
        - system:cloud-controller-manager
        - system:serviceaccount:kube-system:aws-cloud-provider
        - system:serviceaccount:kube-system:cloud-controller-manager
        - system:serviceaccount:kube-system:cloud-node-manager
        - system:serviceaccount:kube-system:hcloud-cloud-controller-manager
        - system:serviceaccount:kube-system:tagging-controller
    - name: cloud-networking
      users:
        - eks:vpc-resource-controller
        - system:controller:glbc
        - system:serviceaccount:kube-system:aws-load-balancer-controller
        - system:serviceaccount:kube-system:glbc
    - name: cloud-storage
      users:
        - system:serviceaccount:kube-system:csi-azuredisk-controller-sa
        - system:serviceaccount:kube-system:csi-azurefile-controller-sa
        - system:serviceaccount:kube-system:csi-cinder-controller-sa
        - system:serviceaccount:kube-system:csi-do-controller-sa
        - system:serviceaccount:kube-system:ebs-csi-controller-sa
        - system:serviceaccount:kube-system:efs-csi-controller-sa
        - system:serviceaccount:kube-system:fsx-csi-controller-sa
        - system:serviceaccount:kube-system:hcloud-csi-controller
        - system:serviceaccount:kube-system:snapshot-controller
        - system:serviceaccount:kube-system:volume-snapshot-controller
        - system:serviceaccount:gce-pd-csi-driver:csi-gce-pd-controller-sa
    - name: node-autoscalers
      users:
        - system:serviceaccount:kube-system:cluster-autoscaler
        - system:serviceaccount:kube-system:karpenter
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
        - system:serviceaccount:openshift-infra:build-config-change-controller
        - system:serviceaccount:openshift-infra:build-controller
        - system:serviceaccount:openshift-infra:cluster-csr-approver-controller
        - system:serviceaccount:openshift-infra:cluster-quota-reconciliation-controller
        - system:serviceaccount:openshift-infra:default-rolebindings-controller
        - system:serviceaccount:openshift-infra:deployer-controller
        - system:serviceaccount:openshift-infra:deploymentconfig-controller
        - system:serviceaccount:openshift-infra:image-import-controller
        - system:serviceaccount:openshift-infra:image-trigger-controller
        - system:serviceaccount:openshift-infra:ingress-to-route-controller
        - system:serviceaccount:openshift-infra:namespace-security-allocation-controller
        - system:serviceaccount:openshift-infra:origin-namespace-controller
        - system:serviceaccount:openshift-infra:podsecurity-admission-label-syncer-controller
        - system:serviceaccount:openshift-infra:privileged-namespaces-psa-label-syncer
        - system:serviceaccount:openshift-infra:service-ingress-ip-controller
        - system:serviceaccount:openshift-infra:serviceaccount-controller
        - system:serviceaccount:openshift-infra:serviceaccount-pull-secrets-controller
        - system:serviceaccount:openshift-infra:template-instance-finalizer-controller
        - system:serviceaccount:openshift-infra:unidling-controller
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
    - name: reloader-env
      users:
        - system:serviceaccount:reloader:reloader
        - system:serviceaccount:reloader:reloader-reloader
        - system:serviceaccount:default:reloader-reloader
      paths: ["**.containers[*].env[name=STAKATER_*]"]
    - name: clusterrole-aggregation
      users:
        - system:kube-controller-manager
        - system:serviceaccount:kube-system:clusterrole-aggregation-controller
      kinds: ["ClusterRole.rbac.authorization.k8s.io"]
      paths: ["rules"]
  # Rules beside the defaults. Each has `name`, and `users` or `fieldManagers`, and may have `kinds`, `paths` and `scaleManagers`.
  # @schema {"items": {"$ref": "#/definitions/rule"}}
  extraControllers: []
  # Hide the replica counts that the HorizontalPodAutoscaler and KEDA set.
  autoscalers: false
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
  # Annotations for both webhook configurations, as for a CA injector. The default keeps AKS from editing them.
  # @schema {"additionalProperties": {"type": ["string", "null"]}}
  annotations: {admissions.enforcer/disabled: "true"}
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
  # For `secret`: something else fills in the authority. The annotations of cert-manager and OpenShift imply this.
  injected: false

keys:
  # A Secret whose `keys` entry holds the replicas' shared keys, one on each line. If empty, the chart makes and keeps one
  # along with its own certificate, and with any other certificate the key is derived from the TLS key.
  secretName: ""

signing:
  # A TLS Secret with the Ed25519 key that signs records. If empty, cert-manager makes one where it is the certificate's
  # source, and otherwise the chart makes one and keeps it across upgrades.
  secretName: ""
  # For `secretName`: the key's certificate as PEM. Empty reads it from the Secret.
  certificate: ""
  # The groups who may read the public key. A plan by anybody else trusts no record.
  # @schema {"items": {"type": "string", "minLength": 1}}
  readers: [system:authenticated]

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
