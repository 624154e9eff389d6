{{- if .Values.enabled }}
{{- if .Values.metrics.alerts.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "hooktrail.metadata" (list . "hooktrail") | nindent 2 }}
    {{- with .Values.metrics.alerts.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  groups:
    - name: hooktrail
      rules:
        - alert: HooktrailDown
          expr: absent(hooktrail_certificate_expiry_timestamp_seconds)
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: No replica of the recorder is scraped. If none runs, writes pass unrecorded.
        - alert: HooktrailCallsFailing
          expr: sum(increase(apiserver_admission_webhook_fail_open_count{name=~".+[.]hooktrail[.]admission[.]kubernetes[.]io"}[5m])) > 0
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: The API server gets no answer from the recorder, and lets writes pass unrecorded.
        - alert: HooktrailWritesUnrecorded
          expr: sum by (outcome) (increase(hooktrail_requests_total{hook="record",outcome=~"malformed|too_large|overloaded|error"}[15m])) > 0
          labels: {severity: warning}
          annotations:
            summary: The recorder allowed writes that it could not record.
        - alert: HooktrailSnapshotsLost
          expr: sum(rate(hooktrail_snapshots_lost_total[15m])) / sum(rate(hooktrail_requests_total{hook="record"}[15m])) > 0.1
          for: 30m
          labels: {severity: warning}
          annotations:
            summary: More than a tenth of the writes reach the record hook without their snapshot.
        - alert: HooktrailRecordsCutShort
          expr: sum(increase(hooktrail_record_problems_total{problem="cut_short"}[1h])) > 0
          labels: {severity: info}
          annotations:
            summary: An object had no room for its whole record.
        - alert: HooktrailSlow
          expr: histogram_quantile(0.99, sum by (le) (rate(hooktrail_request_duration_seconds_bucket[10m]))) > 0.5
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: One call in a hundred takes more than half a second.
        - alert: HooktrailCertificateExpiring
          expr: min(hooktrail_certificate_expiry_timestamp_seconds) - time() < 14 * 86400
          for: 1h
          labels: {severity: warning}
          annotations:
            summary: The recorder's serving certificate expires within two weeks.
{{- end }}
{{- end }}
