# `make generate` writes this from charts/hooktrail. Change it with an overlay.
apiVersion: v1
kind: Namespace
metadata:
  name: hooktrail
  labels:
    pod-security.kubernetes.io/enforce: restricted
