# `make generate` writes this from charts/hooktrail. Change it with an overlay.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  # The API server calls configurations in the order of their names.
  name: 0-hooktrail-snapshot
  labels:
    app.kubernetes.io/name: hooktrail
    app.kubernetes.io/instance: "hooktrail"
    app.kubernetes.io/version: "v0.1.0"
    hooktrail.admission.kubernetes.io/hook: snapshot
  annotations:
    admissions.enforcer/disabled: "true"
    cert-manager.io/inject-ca-from: hooktrail/hooktrail
webhooks:
  - name: snapshot.hooktrail.admission.kubernetes.io
    clientConfig:
      service:
        name: hooktrail
        namespace: "hooktrail"
        port: 10250
        path: /snapshot
    admissionReviewVersions: [v1]
    failurePolicy: Ignore
    sideEffects: None
    timeoutSeconds: 3
    reinvocationPolicy: Never
    rules:
      - operations: [CREATE, UPDATE]
        apiGroups: ["*"]
        apiVersions: ["*"]
        resources: ["*", "*/status", namespaces/finalize, certificatesigningrequests/approval]
        scope: "*"
    namespaceSelector:
      matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: NotIn
        values:
        - kube-system
        - hooktrail
    matchConditions:
      - name: terraform-objects
        expression: "!(request.resource.group in ['authentication.k8s.io', 'authorization.k8s.io', 'admissionregistration.k8s.io']) && (!has(request.subResource) || has(object.metadata.selfLink) || object.metadata.?labels != oldObject.metadata.?labels || object.metadata.?annotations != oldObject.metadata.?annotations || object.metadata.?finalizers != oldObject.metadata.?finalizers) && (has(object.metadata.selfLink) && object.metadata.selfLink.startsWith('hooktrail/') || has(object.metadata.annotations) && 'hooktrail.admission.kubernetes.io/record' in object.metadata.annotations && (object.metadata.annotations['hooktrail.admission.kubernetes.io/record'].contains(request.kind.kind) || object.metadata.annotations['hooktrail.admission.kubernetes.io/record'].contains('\\\\u')) || has(request.options.fieldManager) && request.options.fieldManager.matches(\"^(Terraform|HashiCorp|terraform-provider-helm.*)$\") || has(object.metadata.managedFields) && object.metadata.managedFields.exists(m, has(m.manager) && m.manager.matches(\"^(Terraform|HashiCorp|terraform-provider-helm.*)$\")) || oldObject != null && (has(oldObject.metadata.annotations) && 'hooktrail.admission.kubernetes.io/record' in oldObject.metadata.annotations && (oldObject.metadata.annotations['hooktrail.admission.kubernetes.io/record'].contains(request.kind.kind) || oldObject.metadata.annotations['hooktrail.admission.kubernetes.io/record'].contains('\\\\u')) || has(oldObject.metadata.managedFields) && oldObject.metadata.managedFields.exists(m, has(m.manager) && m.manager.matches(\"^(Terraform|HashiCorp|terraform-provider-helm.*)$\"))))"
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  # The API server calls configurations in the order of their names.
  name: zzzz-hooktrail-record
  labels:
    app.kubernetes.io/name: hooktrail
    app.kubernetes.io/instance: "hooktrail"
    app.kubernetes.io/version: "v0.1.0"
    hooktrail.admission.kubernetes.io/hook: record
  annotations:
    admissions.enforcer/disabled: "true"
    cert-manager.io/inject-ca-from: hooktrail/hooktrail
    hooktrail.admission.kubernetes.io/policy: '{"adopters":{"groups":[],"users":[]},"controllers":[{"name":"kubernetes","users":["system:kube-controller-manager","system:kube-scheduler","system:serviceaccount:kube-system:attachdetach-controller","system:serviceaccount:kube-system:bootstrap-signer","system:serviceaccount:kube-system:certificate-controller","system:serviceaccount:kube-system:clusterrole-aggregation-controller","system:serviceaccount:kube-system:cronjob-controller","system:serviceaccount:kube-system:daemon-set-controller","system:serviceaccount:kube-system:deployment-controller","system:serviceaccount:kube-system:device-taint-eviction-controller","system:serviceaccount:kube-system:disruption-controller","system:serviceaccount:kube-system:endpoint-controller","system:serviceaccount:kube-system:endpointslice-controller","system:serviceaccount:kube-system:endpointslicemirroring-controller","system:serviceaccount:kube-system:ephemeral-volume-controller","system:serviceaccount:kube-system:expand-controller","system:serviceaccount:kube-system:generic-garbage-collector","system:serviceaccount:kube-system:horizontal-pod-autoscaler","system:serviceaccount:kube-system:job-controller","system:serviceaccount:kube-system:kube-apiserver-serving-clustertrustbundle-publisher","system:serviceaccount:kube-system:legacy-service-account-token-cleaner","system:serviceaccount:kube-system:namespace-controller","system:serviceaccount:kube-system:node-controller","system:serviceaccount:kube-system:persistent-volume-binder","system:serviceaccount:kube-system:pod-garbage-collector","system:serviceaccount:kube-system:podcertificaterequestcleaner","system:serviceaccount:kube-system:podgroup-protection-controller","system:serviceaccount:kube-system:pv-protection-controller","system:serviceaccount:kube-system:pvc-protection-controller","system:serviceaccount:kube-system:replicaset-controller","system:serviceaccount:kube-system:replication-controller","system:serviceaccount:kube-system:resource-claim-controller","system:serviceaccount:kube-system:resourcepoolstatusrequest-controller","system:serviceaccount:kube-system:resourcequota-controller","system:serviceaccount:kube-system:root-ca-cert-publisher","system:serviceaccount:kube-system:route-controller","system:serviceaccount:kube-system:selinux-warning-controller","system:serviceaccount:kube-system:service-account-controller","system:serviceaccount:kube-system:service-cidrs-controller","system:serviceaccount:kube-system:service-controller","system:serviceaccount:kube-system:statefulset-controller","system:serviceaccount:kube-system:storage-version-garbage-collector","system:serviceaccount:kube-system:storage-version-migrator-controller","system:serviceaccount:kube-system:token-cleaner","system:serviceaccount:kube-system:ttl-after-finished-controller","system:serviceaccount:kube-system:ttl-controller","system:serviceaccount:kube-system:validatingadmissionpolicy-status-controller","system:serviceaccount:kube-system:volumeattributesclass-protection-controller"]},{"name":"cloud-controller-manager","users":["system:cloud-controller-manager","system:serviceaccount:kube-system:aws-cloud-provider","system:serviceaccount:kube-system:cloud-controller-manager","system:serviceaccount:kube-system:cloud-node-manager","system:serviceaccount:kube-system:hcloud-cloud-controller-manager","system:serviceaccount:kube-system:tagging-controller"]},{"name":"cloud-networking","users":["eks:vpc-resource-controller","system:controller:glbc","system:serviceaccount:kube-system:aws-load-balancer-controller","system:serviceaccount:kube-system:glbc"]},{"name":"cloud-storage","users":["system:serviceaccount:kube-system:csi-azuredisk-controller-sa","system:serviceaccount:kube-system:csi-azurefile-controller-sa","system:serviceaccount:kube-system:csi-cinder-controller-sa","system:serviceaccount:kube-system:csi-do-controller-sa","system:serviceaccount:kube-system:ebs-csi-controller-sa","system:serviceaccount:kube-system:efs-csi-controller-sa","system:serviceaccount:kube-system:fsx-csi-controller-sa","system:serviceaccount:kube-system:hcloud-csi-controller","system:serviceaccount:kube-system:snapshot-controller","system:serviceaccount:kube-system:volume-snapshot-controller","system:serviceaccount:gce-pd-csi-driver:csi-gce-pd-controller-sa"]},{"name":"node-autoscalers","users":["system:serviceaccount:kube-system:cluster-autoscaler","system:serviceaccount:kube-system:karpenter"]},{"name":"olm","users":["system:serviceaccount:olm:olm-operator-serviceaccount","system:serviceaccount:openshift-operator-lifecycle-manager:olm-operator-serviceaccount"]},{"name":"rancher","users":["system:serviceaccount:cattle-system:rancher","system:serviceaccount:cattle-system:cattle"]},{"name":"openshift","users":["system:serviceaccount:openshift-infra:build-config-change-controller","system:serviceaccount:openshift-infra:build-controller","system:serviceaccount:openshift-infra:cluster-csr-approver-controller","system:serviceaccount:openshift-infra:cluster-quota-reconciliation-controller","system:serviceaccount:openshift-infra:default-rolebindings-controller","system:serviceaccount:openshift-infra:deployer-controller","system:serviceaccount:openshift-infra:deploymentconfig-controller","system:serviceaccount:openshift-infra:image-import-controller","system:serviceaccount:openshift-infra:image-trigger-controller","system:serviceaccount:openshift-infra:ingress-to-route-controller","system:serviceaccount:openshift-infra:namespace-security-allocation-controller","system:serviceaccount:openshift-infra:origin-namespace-controller","system:serviceaccount:openshift-infra:podsecurity-admission-label-syncer-controller","system:serviceaccount:openshift-infra:privileged-namespaces-psa-label-syncer","system:serviceaccount:openshift-infra:service-ingress-ip-controller","system:serviceaccount:openshift-infra:serviceaccount-controller","system:serviceaccount:openshift-infra:serviceaccount-pull-secrets-controller","system:serviceaccount:openshift-infra:template-instance-finalizer-controller","system:serviceaccount:openshift-infra:unidling-controller","system:serviceaccount:openshift-controller-manager:openshift-controller-manager-sa","system:serviceaccount:openshift-service-ca:service-ca"]},{"name":"cert-manager","users":["system:serviceaccount:cert-manager:cert-manager","system:serviceaccount:cert-manager:cert-manager-cainjector"]},{"name":"reloader","users":["system:serviceaccount:reloader:reloader","system:serviceaccount:reloader:reloader-reloader","system:serviceaccount:default:reloader-reloader"]},{"name":"reloader-env","paths":["**.containers[*].env[name=STAKATER_*]"],"users":["system:serviceaccount:reloader:reloader","system:serviceaccount:reloader:reloader-reloader","system:serviceaccount:default:reloader-reloader"]},{"kinds":["ClusterRole.rbac.authorization.k8s.io"],"name":"clusterrole-aggregation","paths":["rules"],"users":["system:kube-controller-manager","system:serviceaccount:kube-system:clusterrole-aggregation-controller"]}],"managers":["Terraform","HashiCorp","terraform-provider-helm*"],"recordPlainApplies":false}'
webhooks:
  - name: record.hooktrail.admission.kubernetes.io
    clientConfig:
      service:
        name: hooktrail
        namespace: "hooktrail"
        port: 10250
        path: /record
    admissionReviewVersions: [v1]
    failurePolicy: Ignore
    sideEffects: None
    timeoutSeconds: 3
    reinvocationPolicy: IfNeeded
    rules:
      - operations: [CREATE, UPDATE]
        apiGroups: ["*"]
        apiVersions: ["*"]
        resources: ["*", "*/status", namespaces/finalize, certificatesigningrequests/approval]
        scope: "*"
    namespaceSelector:
      matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: NotIn
        values:
        - kube-system
        - hooktrail
    matchConditions:
      - name: terraform-objects
        expression: "!(request.resource.group in ['authentication.k8s.io', 'authorization.k8s.io', 'admissionregistration.k8s.io']) && (!has(request.subResource) || has(object.metadata.selfLink) || object.metadata.?labels != oldObject.metadata.?labels || object.metadata.?annotations != oldObject.metadata.?annotations || object.metadata.?finalizers != oldObject.metadata.?finalizers) && (has(object.metadata.selfLink) && object.metadata.selfLink.startsWith('hooktrail/') || has(object.metadata.annotations) && 'hooktrail.admission.kubernetes.io/record' in object.metadata.annotations && (object.metadata.annotations['hooktrail.admission.kubernetes.io/record'].contains(request.kind.kind) || object.metadata.annotations['hooktrail.admission.kubernetes.io/record'].contains('\\\\u')) || has(request.options.fieldManager) && request.options.fieldManager.matches(\"^(Terraform|HashiCorp|terraform-provider-helm.*)$\") || has(object.metadata.managedFields) && object.metadata.managedFields.exists(m, has(m.manager) && m.manager.matches(\"^(Terraform|HashiCorp|terraform-provider-helm.*)$\")) || oldObject != null && (has(oldObject.metadata.annotations) && 'hooktrail.admission.kubernetes.io/record' in oldObject.metadata.annotations && (oldObject.metadata.annotations['hooktrail.admission.kubernetes.io/record'].contains(request.kind.kind) || oldObject.metadata.annotations['hooktrail.admission.kubernetes.io/record'].contains('\\\\u')) || has(oldObject.metadata.managedFields) && oldObject.metadata.managedFields.exists(m, has(m.manager) && m.manager.matches(\"^(Terraform|HashiCorp|terraform-provider-helm.*)$\"))))"
  - name: reinvoke.hooktrail.admission.kubernetes.io
    clientConfig:
      service:
        name: hooktrail
        namespace: "hooktrail"
        port: 10250
        path: /reinvoke
    admissionReviewVersions: [v1]
    failurePolicy: Ignore
    sideEffects: None
    timeoutSeconds: 3
    reinvocationPolicy: IfNeeded
    rules:
      - operations: [CREATE, UPDATE]
        apiGroups: ["*"]
        apiVersions: ["*"]
        resources: ["*", "*/status", namespaces/finalize, certificatesigningrequests/approval]
        scope: "*"
    namespaceSelector:
      matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: NotIn
        values:
        - kube-system
        - hooktrail
    matchConditions:
      - name: asked-by-record
        expression: has(object.metadata.selfLink) && object.metadata.selfLink.startsWith('hooktrail/reinvoke/2/')
