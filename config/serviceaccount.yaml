# `make generate` writes this from charts/hooktrail. Change it with an overlay.
# The recorder calls no API, so this account has no role and its token is not mounted.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: hooktrail
  namespace: "hooktrail"
  labels:
    app.kubernetes.io/name: hooktrail
    app.kubernetes.io/instance: "hooktrail"
    app.kubernetes.io/version: "v0.1.0"
automountServiceAccountToken: false
