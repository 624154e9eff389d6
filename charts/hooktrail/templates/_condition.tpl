{{/* The match condition. webhook/condition.go explains it, and a test keeps the two equal. */}}
{{- define "hooktrail.matchCondition" -}}
{{- $policy := include "hooktrail.policy" . | fromJson -}}
{{- $choices := list -}}
{{- range $policy.managers -}}
  {{- $choices = append $choices (regexQuoteMeta . | replace `\*` ".*") -}}
{{- end -}}
{{- $matches := printf ".matches(%s)" (printf "^(%s)$" (join "|" $choices) | toJson) -}}
{{- $hasRecord := `has(%[1]s.metadata.annotations) && '%[2]s' in %[1]s.metadata.annotations && (%[1]s.metadata.annotations['%[2]s'].contains(request.kind.kind) || %[1]s.metadata.annotations['%[2]s'].contains('\\u'))` -}}
{{- $key := "hooktrail.admission.kubernetes.io/record" -}}
{{- $hasManager := "has(%[1]s.metadata.managedFields) && %[1]s.metadata.managedFields.exists(m, has(m.manager) && %[2]s)" -}}
{{- $isTerraform := print "m.manager" $matches -}}
{{- $concernsUs := list
  "has(object.metadata.selfLink) && object.metadata.selfLink.startsWith('hooktrail/')"
  (printf $hasRecord "object" $key)
  (print "has(request.options.fieldManager) && request.options.fieldManager" $matches)
  (printf $hasManager "object" $isTerraform)
  (printf "oldObject != null && (%s || %s)" (printf $hasRecord "oldObject" $key) (printf $hasManager "oldObject" $isTerraform))
-}}
{{- $reachesMetadata := list "!has(request.subResource)" "has(object.metadata.selfLink)" -}}
{{- range list "labels" "annotations" "finalizers" -}}
  {{- $reachesMetadata = append $reachesMetadata (printf "object.metadata.?%[1]s != oldObject.metadata.?%[1]s" .) -}}
{{- end -}}
{{- $scalers := list -}}
{{- range $policy.controllers -}}
  {{- $scalers = concat $scalers (.scaleManagers | default list) -}}
{{- end -}}
{{- if $scalers -}}
  {{- $scales := print "m.?subresource.orValue('') == 'scale' && m.manager in " (toJson $scalers) -}}
  {{- $reachesMetadata = append $reachesMetadata (printf $hasManager "object" $scales) -}}
{{- end -}}
!(request.resource.group in ['authentication.k8s.io', 'authorization.k8s.io', 'admissionregistration.k8s.io']) && (
{{- join " || " $reachesMetadata }}) && ({{ join " || " $concernsUs }})
{{- end }}
