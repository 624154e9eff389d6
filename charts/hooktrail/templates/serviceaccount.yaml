{{- if .Values.enabled }}
# The recorder calls no API, so this account has no role and its token is not mounted.
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "hooktrail.metadata" (list . "hooktrail") | nindent 2 }}
automountServiceAccountToken: false
{{- end }}
