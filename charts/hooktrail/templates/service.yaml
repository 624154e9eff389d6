{{- if .Values.enabled }}
apiVersion: v1
kind: Service
metadata:
  {{- include "hooktrail.metadata" (list . "hooktrail") | nindent 2 }}
  {{- with .Values.serviceAnnotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  selector:
    {{- include "hooktrail.selectorLabels" . | nindent 4 }}
  ports:
    - {name: https, port: {{ .Values.webhook.port }}, targetPort: https}
    - {name: metrics, port: {{ .Values.metrics.port }}, targetPort: metrics}
{{- end }}
