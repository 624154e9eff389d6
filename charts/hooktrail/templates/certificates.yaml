{{- if .Values.enabled }}
{{- if eq .Values.certificate.source "cert-manager" }}
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  {{- include "hooktrail.metadata" (list . "hooktrail-self-signed") | nindent 2 }}
spec:
  selfSigned: {}
---
{{- if not .Values.certificate.issuerRef }}
# An authority that outlives the serving certificate, whose renewal then leaves the CA bundle alone.
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "hooktrail.metadata" (list . "hooktrail-ca") | nindent 2 }}
spec:
  isCA: true
  commonName: hooktrail-ca
  secretName: hooktrail-ca
  duration: 87600h0m0s
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Never}
  issuerRef: {name: hooktrail-self-signed, kind: Issuer, group: cert-manager.io}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  {{- include "hooktrail.metadata" (list . "hooktrail-ca") | nindent 2 }}
spec:
  ca: {secretName: hooktrail-ca}
---
{{- end }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "hooktrail.metadata" (list . "hooktrail") | nindent 2 }}
spec:
  secretName: {{ include "hooktrail.tlsSecret" . }}
  dnsNames: [hooktrail.{{ .Release.Namespace }}.svc]
  usages: [digital signature, server auth]
  privateKey:
    algorithm: ECDSA
    size: 256
    # Without keys.secretName, the replicas derive their shared key from this one.
    rotationPolicy: {{ empty .Values.keys.secretName | ternary "Never" "Always" }}
  issuerRef:
    {{- .Values.certificate.issuerRef | default (dict "name" "hooktrail-ca" "kind" "Issuer" "group" "cert-manager.io") | toYaml | nindent 4 }}
{{- end }}
{{- end }}
