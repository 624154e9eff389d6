{{- if .Values.enabled }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "hooktrail.metadata" (list . "hooktrail-policy") | nindent 2 }}
data:
  policy.yaml: |
    {{- include "hooktrail.policy" . | fromJson | toYaml | nindent 4 }}
{{- end }}
