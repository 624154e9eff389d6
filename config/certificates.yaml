# `make generate` writes this from charts/hooktrail. Change it with an overlay.
# An authority that outlives the serving certificate, whose renewal then leaves the CA bundle alone.
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: hooktrail-ca
  namespace: "hooktrail"
  labels:
    app.kubernetes.io/name: hooktrail
    app.kubernetes.io/instance: "hooktrail"
    app.kubernetes.io/version: "v0.1.0"
spec:
  isCA: true
  commonName: hooktrail-ca
  secretName: hooktrail-ca
  duration: 87600h0m0s
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Never}
  issuerRef: {name: hooktrail-self-signed, kind: Issuer, group: cert-manager.io}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: hooktrail
  namespace: "hooktrail"
  labels:
    app.kubernetes.io/name: hooktrail
    app.kubernetes.io/instance: "hooktrail"
    app.kubernetes.io/version: "v0.1.0"
spec:
  secretName: hooktrail-issued-tls
  dnsNames: [hooktrail.hooktrail.svc]
  usages: [digital signature, server auth]
  privateKey:
    algorithm: ECDSA
    size: 256
    # Without keys.secretName, the replicas derive their shared key from this one.
    rotationPolicy: Never
  issuerRef:
    group: cert-manager.io
    kind: Issuer
    name: hooktrail-ca
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: hooktrail-self-signed
  namespace: "hooktrail"
  labels:
    app.kubernetes.io/name: hooktrail
    app.kubernetes.io/instance: "hooktrail"
    app.kubernetes.io/version: "v0.1.0"
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: hooktrail-ca
  namespace: "hooktrail"
  labels:
    app.kubernetes.io/name: hooktrail
    app.kubernetes.io/instance: "hooktrail"
    app.kubernetes.io/version: "v0.1.0"
spec:
  ca: {secretName: hooktrail-ca}
