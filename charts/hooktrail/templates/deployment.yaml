{{- if .Values.enabled }}
{{- if and .Values.hostNetwork (eq (int .Values.webhook.port) 10250) }}
  {{- fail "hostNetwork needs another webhook.port, because the kubelet listens on 10250" }}
{{- end }}
{{- $image := .Values.image }}
{{- $keys := include "hooktrail.keysSecret" . }}
{{- $selector := include "hooktrail.selectorLabels" . | fromYaml }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "hooktrail.metadata" (list . "hooktrail") | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels:
      {{- toYaml $selector | nindent 6 }}
  strategy:
    {{- /* A pod on the host's network may find no node with its ports free until an old one has gone. */}}
    rollingUpdate: {maxSurge: 1, maxUnavailable: {{ .Values.hostNetwork | ternary 1 0 }}}
  template:
    metadata:
      labels:
        {{- merge (include "hooktrail.labels" . | fromYaml) (.Values.podLabels | default dict) | toYaml | nindent 8 }}
      annotations:
        checksum/policy: {{ include "hooktrail.policy" . | sha256sum | quote }}
        {{- with .Values.podAnnotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      serviceAccountName: hooktrail
      automountServiceAccountToken: false
      enableServiceLinks: false
      {{- if .Values.hostNetwork }}
      hostNetwork: true
      {{- end }}
      {{- range $field := list "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
      {{- with get $.Values $field }}
      {{- dict $field . | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
      {{- with $image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      {{- with .Values.topologySpreadConstraints }}
      topologySpreadConstraints:
        {{- range . }}
        {{- set (deepCopy .) "labelSelector" (.labelSelector | default (dict "matchLabels" $selector)) | list | toYaml | nindent 8 }}
        {{- end }}
      {{- end }}
      securityContext:
        {{- toYaml .Values.podSecurityContext | nindent 8 }}
      containers:
        - name: recorder
          image: {{ print $image.repository ":" ($image.tag | default .Chart.AppVersion) (empty $image.digest | ternary "" "@") $image.digest | quote }}
          imagePullPolicy: {{ $image.pullPolicy }}
          args:
            - serve
            - --port={{ .Values.webhook.port }}
            - --metrics-port={{ .Values.metrics.port }}
            - --log-level={{ .Values.logLevel }}
            - --policy=/etc/hooktrail/policy/policy.yaml
            - --cert-dir=/etc/hooktrail/tls
            - --signing-dir=/etc/hooktrail/signing
            {{- if $keys }}
            - --keys=/etc/hooktrail/keys/keys
            {{- end }}
            {{- if .Values.webhook.clientCAConfigMap }}
            - --client-ca=/etc/hooktrail/client-ca/ca.crt
            {{- end }}
            {{- if .Values.observeOnly }}
            - --observe-only
            {{- end }}
          ports:
            - {name: https, containerPort: {{ .Values.webhook.port }}}
            - {name: metrics, containerPort: {{ .Values.metrics.port }}}
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 3
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            {{- toYaml .Values.securityContext | nindent 12 }}
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - {name: policy, mountPath: /etc/hooktrail/policy, readOnly: true}
            - {name: tls, mountPath: /etc/hooktrail/tls, readOnly: true}
            - {name: signing, mountPath: /etc/hooktrail/signing, readOnly: true}
            {{- if $keys }}
            - {name: keys, mountPath: /etc/hooktrail/keys, readOnly: true}
            {{- end }}
            {{- if .Values.webhook.clientCAConfigMap }}
            - {name: client-ca, mountPath: /etc/hooktrail/client-ca, readOnly: true}
            {{- end }}
      volumes:
        - name: policy
          configMap: {name: hooktrail-policy}
        - name: tls
          secret: {secretName: {{ include "hooktrail.tlsSecret" . | quote }}}
        - name: signing
          secret: {secretName: {{ include "hooktrail.signingSecret" . | quote }}}
        {{- with $keys }}
        - name: keys
          secret: {secretName: {{ quote . }}}
        {{- end }}
        {{- with .Values.webhook.clientCAConfigMap }}
        - name: client-ca
          configMap: {name: {{ quote . }}}
        {{- end }}
{{- end }}
