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
        expression: "!(request.resource.group in ['authentication.k8s.io', 'authorization.k8s.io', 'admissionregistration.k8s.io']) && (!has(request.subResource) || has(object.metadata.selfLink) || object.metadata.?labels != oldObject.metadata.?labels || object.metadata.?annotations != oldObject.metadata.?annotations || object.metadata.?finalizers != oldObject.metadata.?finalizers) && (has(object.metadata.selfLink) && object.metadata.selfLink.startsWith('hooktrail/') || has(object.metadata.annotations) && 'hooktrail.admission.kubernetes.io/record' in object.metadata.annotations && (object.metadata.annotations['hooktrail.admission.kubernetes.io/record'].contains(request.kind.kind) || object.metadata.annotations['hooktrail.admission.kubernetes.io/record'].contains('\\\\u')) || has(request.options.fieldManager) && request.options.fieldManager in [\"Terraform\",\"HashiCorp\"] || has(object.metadata.managedFields) && object.metadata.managedFields.exists(m, has(m.manager) && m.manager in [\"Terraform\",\"HashiCorp\"]) || oldObject != null && (has(oldObject.metadata.annotations) && 'hooktrail.admission.kubernetes.io/record' in oldObject.metadata.annotations && (oldObject.metadata.annotations['hooktrail.admission.kubernetes.io/record'].contains(request.kind.kind) || oldObject.metadata.annotations['hooktrail.admission.kubernetes.io/record'].contains('\\\\u')) || has(oldObject.metadata.managedFields) && oldObject.metadata.managedFields.exists(m, has(m.manager) && m.manager in [\"Terraform\",\"HashiCorp\"])))"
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
    cert-manager.io/inject-ca-from: hooktrail/hooktrail
    hooktrail.admission.kubernetes.io/policy: '{"adopters":{"groups":[],"users":[]},"controllers":[{"name":"kubernetes","users":["system:serviceaccount:kube-system:*","system:kube-controller-manager","system:kube-scheduler"]},{"name":"olm","users":["system:serviceaccount:olm:olm-operator-serviceaccount","system:serviceaccount:openshift-operator-lifecycle-manager:olm-operator-serviceaccount"]},{"name":"rancher","users":["system:serviceaccount:cattle-system:rancher","system:serviceaccount:cattle-system:cattle"]},{"name":"openshift","users":["system:serviceaccount:openshift-infra:*","system:serviceaccount:openshift-controller-manager:openshift-controller-manager-sa","system:serviceaccount:openshift-service-ca:service-ca"]},{"name":"cert-manager","users":["system:serviceaccount:cert-manager:cert-manager","system:serviceaccount:cert-manager:cert-manager-cainjector"]},{"name":"reloader","users":["system:serviceaccount:reloader:reloader","system:serviceaccount:reloader:reloader-reloader","system:serviceaccount:default:reloader-reloader"]}],"managers":["Terraform","HashiCorp"],"recordPlainApplies":false}'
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
        expression: "!(request.resource.group in ['authentication.k8s.io', 'authorization.k8s.io', 'admissionregistration.k8s.io']) && (!has(request.subResource) || has(object.metadata.selfLink) || object.metadata.?labels != oldObject.metadata.?labels || object.metadata.?annotations != oldObject.metadata.?annotations || object.metadata.?finalizers != oldObject.metadata.?finalizers) && (has(object.metadata.selfLink) && object.metadata.selfLink.startsWith('hooktrail/') || has(object.metadata.annotations) && 'hooktrail.admission.kubernetes.io/record' in object.metadata.annotations && (object.metadata.annotations['hooktrail.admission.kubernetes.io/record'].contains(request.kind.kind) || object.metadata.annotations['hooktrail.admission.kubernetes.io/record'].contains('\\\\u')) || has(request.options.fieldManager) && request.options.fieldManager in [\"Terraform\",\"HashiCorp\"] || has(object.metadata.managedFields) && object.metadata.managedFields.exists(m, has(m.manager) && m.manager in [\"Terraform\",\"HashiCorp\"]) || oldObject != null && (has(oldObject.metadata.annotations) && 'hooktrail.admission.kubernetes.io/record' in oldObject.metadata.annotations && (oldObject.metadata.annotations['hooktrail.admission.kubernetes.io/record'].contains(request.kind.kind) || oldObject.metadata.annotations['hooktrail.admission.kubernetes.io/record'].contains('\\\\u')) || has(oldObject.metadata.managedFields) && oldObject.metadata.managedFields.exists(m, has(m.manager) && m.manager in [\"Terraform\",\"HashiCorp\"])))"
