# `make generate` writes this from charts/hooktrail. Change it with an overlay.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: hooktrail-signing-key-reader
  labels:
    app.kubernetes.io/name: hooktrail
    app.kubernetes.io/instance: "hooktrail"
    app.kubernetes.io/version: "v0.1.0"
rules:
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations]
    resourceNames: [hooktrail-signing-key]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: hooktrail-signing-key-reader
  labels:
    app.kubernetes.io/name: hooktrail
    app.kubernetes.io/instance: "hooktrail"
    app.kubernetes.io/version: "v0.1.0"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: hooktrail-signing-key-reader}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:authenticated"}
---
# This publishes the public key in a place that cert-manager can fill in. It has no rules, so the webhook is never called.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: hooktrail-signing-key
  labels:
    app.kubernetes.io/name: hooktrail
    app.kubernetes.io/instance: "hooktrail"
    app.kubernetes.io/version: "v0.1.0"
  annotations:
    admissions.enforcer/disabled: "true"
    cert-manager.io/inject-ca-from: hooktrail/hooktrail-signing
webhooks:
  - name: signing-key.hooktrail.admission.kubernetes.io
    clientConfig:
      service: {name: hooktrail, namespace: "hooktrail", path: /never-called}
    admissionReviewVersions: [v1]
    failurePolicy: Ignore
    sideEffects: None
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: hooktrail-signing
  namespace: "hooktrail"
  labels:
    app.kubernetes.io/name: hooktrail
    app.kubernetes.io/instance: "hooktrail"
    app.kubernetes.io/version: "v0.1.0"
spec:
  commonName: hooktrail-signing
  secretName: hooktrail-issued-signing
  duration: 87600h0m0s
  usages: [digital signature]
  privateKey: {algorithm: Ed25519, encoding: PKCS8, rotationPolicy: Never}
  issuerRef: {name: hooktrail-self-signed, kind: Issuer, group: cert-manager.io}
