{{- if .Values.enabled }}
{{- if .Values.metrics.dashboard.enabled }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "hooktrail.metadata" (list . "hooktrail-dashboard") | nindent 2 }}
    {{- with .Values.metrics.dashboard.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
data:
  hooktrail.json: |
    {{- .Files.Get "dashboards/hooktrail.json" | nindent 4 }}
{{- end }}
{{- end }}
