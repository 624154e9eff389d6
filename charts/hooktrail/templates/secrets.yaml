{{- if .Values.enabled }}
{{- if eq .Values.certificate.source "chart" }}
apiVersion: v1
kind: Secret
metadata:
  {{- include "hooktrail.metadata" (list . "hooktrail-tls") | nindent 2 }}
type: kubernetes.io/tls
data:
  {{- include "hooktrail.ownCertificate" . | fromJson | toYaml | nindent 2 }}
{{- if not .Values.keys.secretName }}
---
apiVersion: v1
kind: Secret
metadata:
  {{- include "hooktrail.metadata" (list . "hooktrail-keys") | nindent 2 }}
data:
  keys: {{ lookup "v1" "Secret" .Release.Namespace "hooktrail-keys" | dig "data" "keys" (randBytes 32 | b64enc) }}
{{- end }}
{{- end }}
{{- end }}
