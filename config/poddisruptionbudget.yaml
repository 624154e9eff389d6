# `make generate` writes this from charts/hooktrail. Change it with an overlay.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: hooktrail
  namespace: "hooktrail"
  labels:
    app.kubernetes.io/name: hooktrail
    app.kubernetes.io/instance: "hooktrail"
    app.kubernetes.io/version: "v0.1.0"
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: hooktrail
      app.kubernetes.io/instance: "hooktrail"
