{{- if .Values.enabled }}
{{- $signing := .Values.signing }}
{{- $secret := include "hooktrail.signingSecret" . }}
{{- $isIssued := and (not $signing.secretName) (eq .Values.certificate.source "cert-manager") }}
{{- $certificate := "" }}
{{- if $isIssued }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "hooktrail.metadata" (list . "hooktrail-signing") | nindent 2 }}
spec:
  commonName: hooktrail-signing
  secretName: {{ $secret }}
  duration: 87600h0m0s
  usages: [digital signature]
  privateKey: {algorithm: Ed25519, encoding: PKCS8, rotationPolicy: Never}
  issuerRef: {name: hooktrail-self-signed, kind: Issuer, group: cert-manager.io}
{{- else if $signing.secretName }}
  {{- $certificate = b64enc $signing.certificate | default (lookup "v1" "Secret" .Release.Namespace $secret | dig "data" "tls.crt" "") }}
  {{- if not $certificate }}
    {{- fail "signing.secretName needs signing.certificate, or a Secret with tls.crt that Helm can read" }}
  {{- end }}
{{- else }}
  {{- $data := (lookup "v1" "Secret" .Release.Namespace $secret).data }}
  {{- if not $data }}
    {{- /* Without a view of the cluster each rendering would make another key. The source "chart" is not meant for that anyway. */}}
    {{- if and (eq .Values.certificate.source "secret") (not (lookup "v1" "ServiceAccount" .Release.Namespace "")) }}
      {{- fail "Helm cannot look at the cluster, so it cannot keep a signing key: set signing.secretName and signing.certificate" }}
    {{- end }}
    {{- $made := genPrivateKey "ed25519" | genSelfSignedCertWithKey "hooktrail-signing" nil nil 3650 }}
    {{- $data = dict "tls.crt" (b64enc $made.Cert) "tls.key" (b64enc $made.Key) }}
  {{- end }}
  {{- $certificate = get $data "tls.crt" }}
apiVersion: v1
kind: Secret
metadata:
  {{- include "hooktrail.metadata" (list . $secret) | nindent 2 }}
type: kubernetes.io/tls
data:
  {{- toYaml $data | nindent 2 }}
{{- end }}
---
# This publishes the public key in a place that cert-manager can fill in. It has no rules, so the webhook is never called.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: hooktrail-signing-key
  labels:
    {{- include "hooktrail.labels" . | nindent 4 }}
  annotations:
    admissions.enforcer/disabled: "true"
  {{- if $isIssued }}
    cert-manager.io/inject-ca-from: {{ .Release.Namespace }}/hooktrail-signing
  {{- end }}
webhooks:
  - name: signing-key.hooktrail.admission.kubernetes.io
    clientConfig:
      service: {name: hooktrail, namespace: {{ .Release.Namespace | quote }}, path: /never-called}
      {{- with $certificate }}
      caBundle: {{ . }}
      {{- end }}
    admissionReviewVersions: [v1]
    failurePolicy: Ignore
    sideEffects: None
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: hooktrail-signing-key-reader
  labels:
    {{- include "hooktrail.labels" . | nindent 4 }}
rules:
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations]
    resourceNames: [hooktrail-signing-key]
    verbs: [get]
{{- with $signing.readers }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: hooktrail-signing-key-reader
  labels:
    {{- include "hooktrail.labels" $ | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: hooktrail-signing-key-reader}
subjects:
  {{- range . }}
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: {{ quote . }}}
  {{- end }}
{{- end }}
{{- end }}
