{{- if .Values.enabled }}
{{- $webhook := .Values.webhook }}
{{- $excluded := append ($webhook.excludedNamespaces | default list) .Release.Namespace | uniq }}
{{- $namespaces := deepCopy ($webhook.namespaceSelector | default dict) }}
{{- $notExcluded := dict "key" "kubernetes.io/metadata.name" "operator" "NotIn" "values" $excluded }}
{{- $_ := set $namespaces "matchExpressions" (prepend ($namespaces.matchExpressions | default list) $notExcluded) }}
{{- range $hook := list "snapshot" "record" }}
{{- $annotations := deepCopy ($webhook.annotations | default dict) }}
{{- if eq $.Values.certificate.source "cert-manager" }}
  {{- $_ := set $annotations "cert-manager.io/inject-ca-from" (print $.Release.Namespace "/hooktrail") }}
{{- end }}
{{- if eq $hook "record" }}
  {{- $_ := set $annotations "hooktrail.admission.kubernetes.io/policy" (include "hooktrail.policy" $) }}
  {{- if $.Values.observeOnly }}
    {{- $_ := set $annotations "hooktrail.admission.kubernetes.io/observe-only" "true" }}
  {{- end }}
{{- end }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  # The API server calls configurations in the order of their names.
  name: {{ eq $hook "snapshot" | ternary "0-hooktrail-snapshot" "zzzz-hooktrail-record" }}
  labels:
    {{- include "hooktrail.labels" $ | nindent 4 }}
    hooktrail.admission.kubernetes.io/hook: {{ $hook }}
  {{- with $annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
webhooks:
  {{- range $name := eq $hook "snapshot" | ternary (list "snapshot") (list "record" "reinvoke") }}
  - name: {{ $name }}.hooktrail.admission.kubernetes.io
    clientConfig:
      service:
        name: hooktrail
        namespace: {{ $.Release.Namespace | quote }}
        port: {{ $webhook.port }}
        path: /{{ $name }}
      {{- with include "hooktrail.caBundle" $ }}
      caBundle: {{ . }}
      {{- end }}
    admissionReviewVersions: [v1]
    failurePolicy: Ignore
    sideEffects: None
    timeoutSeconds: {{ $webhook.timeoutSeconds }}
    reinvocationPolicy: {{ eq $hook "snapshot" | ternary "Never" "IfNeeded" }}
    rules:
      {{- with $webhook.rules }}
      {{- toYaml . | nindent 6 }}
      {{- else }}
      - operations: [CREATE, UPDATE]
        apiGroups: ["*"]
        apiVersions: ["*"]
        resources: ["*", "*/status", namespaces/finalize, certificatesigningrequests/approval]
        scope: "*"
      {{- end }}
    namespaceSelector:
      {{- toYaml $namespaces | nindent 6 }}
    {{- with $webhook.objectSelector }}
    objectSelector:
      {{- toYaml . | nindent 6 }}
    {{- end }}
    matchConditions:
      {{- if eq $name "reinvoke" }}
      - name: asked-by-record
        expression: has(object.metadata.selfLink) && object.metadata.selfLink.startsWith('hooktrail/reinvoke/2/')
      {{- else }}
      - name: terraform-objects
        expression: {{ include "hooktrail.matchCondition" $ | quote }}
      {{- end }}
  {{- end }}
{{- end }}
{{- end }}
