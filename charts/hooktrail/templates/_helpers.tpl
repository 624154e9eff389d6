{{- define "hooktrail.selectorLabels" -}}
app.kubernetes.io/name: hooktrail
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "hooktrail.labels" -}}
{{ include "hooktrail.selectorLabels" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | replace "+" "_" | trunc 63 | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* The metadata of a namespaced object, from (list $ name). Labels come last, so that more can follow. */}}
{{- define "hooktrail.metadata" -}}
{{- $root := first . -}}
name: {{ last . }}
namespace: {{ $root.Release.Namespace | quote }}
labels:
  {{- include "hooktrail.labels" $root | nindent 2 }}
{{- end }}

{{/* The effective policy as JSON. */}}
{{- define "hooktrail.policy" -}}
{{- $policy := .Values.policy -}}
{{- $controllers := concat ($policy.controllers | default list) ($policy.extraControllers | default list) | default list -}}
{{- if $policy.autoscalers -}}
  {{- $users := list "system:serviceaccount:kube-system:horizontal-pod-autoscaler" "system:serviceaccount:keda:keda-operator" -}}
  {{- /* A field manager is the name of the binary, which on k3s is another. */ -}}
  {{- $managers := list "kube-controller-manager" "k3s" "keda" -}}
  {{- $controllers = append $controllers (dict "name" "autoscalers" "users" $users "paths" (list "spec.replicas") "scaleManagers" $managers) -}}
{{- end -}}
{{- set (omit $policy "extraControllers" "autoscalers") "controllers" $controllers | toJson -}}
{{- end }}

{{- define "hooktrail.tlsSecret" -}}
{{- if eq .Values.certificate.source "secret" -}}
{{- required "certificate.source=secret needs certificate.secretName" .Values.certificate.secretName -}}
{{- else if eq .Values.certificate.source "cert-manager" -}}
hooktrail-issued-tls
{{- else -}}
hooktrail-tls
{{- end -}}
{{- end }}

{{- define "hooktrail.signingSecret" -}}
{{- .Values.signing.secretName | default (eq .Values.certificate.source "cert-manager" | ternary "hooktrail-issued-signing" "hooktrail-signing") -}}
{{- end }}

{{/* Empty if the key is derived from the TLS key. */}}
{{- define "hooktrail.keysSecret" -}}
{{- .Values.keys.secretName | default (eq .Values.certificate.source "chart" | ternary "hooktrail-keys" "") -}}
{{- end }}

{{/* The data of the chart's own TLS Secret as JSON. It is made once for all templates, unless the cluster has it. */}}
{{- define "hooktrail.ownCertificate" -}}
{{- if not (hasKey $ "hooktrailCertificate") -}}
  {{- $data := (lookup "v1" "Secret" .Release.Namespace "hooktrail-tls").data -}}
  {{- if not $data -}}
    {{- $host := printf "hooktrail.%s.svc" .Release.Namespace -}}
    {{- $ca := genCA "hooktrail-ca" 3650 -}}
    {{- $leaf := genSignedCert "hooktrail" nil (list $host) 3650 $ca -}}
    {{- $data = dict "ca.crt" (b64enc $ca.Cert) "tls.crt" (b64enc $leaf.Cert) "tls.key" (b64enc $leaf.Key) -}}
  {{- end -}}
  {{- $_ := set $ "hooktrailCertificate" $data -}}
{{- end -}}
{{- toJson $.hooktrailCertificate -}}
{{- end }}

{{/* The authority in base64, or nothing where an injector fills it in. */}}
{{- define "hooktrail.caBundle" -}}
{{- $certificate := .Values.certificate -}}
{{- if eq $certificate.source "chart" -}}
  {{- get (include "hooktrail.ownCertificate" . | fromJson) "ca.crt" -}}
{{- else if eq $certificate.source "cert-manager" -}}
{{- else if $certificate.caBundle -}}
  {{- b64enc $certificate.caBundle -}}
{{- else -}}
  {{- $found := lookup "v1" "Secret" .Release.Namespace (include "hooktrail.tlsSecret" .) | dig "data" "ca.crt" "" -}}
  {{- $injectors := pick (.Values.webhook.annotations | default dict) "cert-manager.io/inject-ca-from" "cert-manager.io/inject-ca-from-secret" "cert-manager.io/inject-apiserver-ca" "service.beta.openshift.io/inject-cabundle" -}}
  {{- if not (or $found $injectors $certificate.injected) -}}
    {{- fail "certificate.source=secret needs certificate.caBundle, a ca.crt in the Secret, or a CA injector: give its annotation in webhook.annotations, or set certificate.injected" -}}
  {{- end -}}
  {{- $found -}}
{{- end -}}
{{- end }}
