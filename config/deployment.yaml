# `make generate` writes this from charts/hooktrail. Change it with an overlay.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: hooktrail
  namespace: "hooktrail"
  labels:
    app.kubernetes.io/name: hooktrail
    app.kubernetes.io/instance: "hooktrail"
    app.kubernetes.io/version: "v0.1.0"
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/instance: hooktrail
      app.kubernetes.io/name: hooktrail
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  template:
    metadata:
      labels:
        app.kubernetes.io/instance: hooktrail
        app.kubernetes.io/name: hooktrail
        app.kubernetes.io/version: v0.1.0
      annotations:
        checksum/policy: "cec2ee72d3ce3c8af2a0f84f44b025c155b2b217bf709c37d452ce36629ad24d"
    spec:
      serviceAccountName: hooktrail
      automountServiceAccountToken: false
      enableServiceLinks: false
      nodeSelector:
        kubernetes.io/os: linux
      topologySpreadConstraints:
        - labelSelector:
            matchLabels:
              app.kubernetes.io/instance: hooktrail
              app.kubernetes.io/name: hooktrail
          maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
        - labelSelector:
            matchLabels:
              app.kubernetes.io/instance: hooktrail
              app.kubernetes.io/name: hooktrail
          maxSkew: 1
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: ScheduleAnyway
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: recorder
          image: "hooktrail:v0.1.0"
          imagePullPolicy: IfNotPresent
          args:
            - serve
            - --port=10250
            - --metrics-port=9402
            - --log-level=info
            - --policy=/etc/hooktrail/policy/policy.yaml
            - --cert-dir=/etc/hooktrail/tls
            - --signing-dir=/etc/hooktrail/signing
          ports:
            - {name: https, containerPort: 10250}
            - {name: metrics, containerPort: 9402}
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 3
          resources:
            limits:
              memory: 256Mi
            requests:
              cpu: 100m
              memory: 64Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
            readOnlyRootFilesystem: true
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - {name: policy, mountPath: /etc/hooktrail/policy, readOnly: true}
            - {name: tls, mountPath: /etc/hooktrail/tls, readOnly: true}
            - {name: signing, mountPath: /etc/hooktrail/signing, readOnly: true}
      volumes:
        - name: policy
          configMap: {name: hooktrail-policy}
        - name: tls
          secret: {secretName: "hooktrail-issued-tls"}
        - name: signing
          secret: {secretName: "hooktrail-issued-signing"}
