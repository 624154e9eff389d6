# `make generate` writes this from charts/hooktrail. Change it with an overlay.
apiVersion: v1
kind: Service
metadata:
  name: hooktrail
  namespace: "hooktrail"
  labels:
    app.kubernetes.io/name: hooktrail
    app.kubernetes.io/instance: "hooktrail"
    app.kubernetes.io/version: "v0.1.0"
spec:
  selector:
    app.kubernetes.io/name: hooktrail
    app.kubernetes.io/instance: "hooktrail"
  ports:
    - {name: https, port: 10250, targetPort: https}
    - {name: metrics, port: 9402, targetPort: metrics}
