# `make generate` writes this from charts/hooktrail. Change it with an overlay.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - certificates.yaml
  - deployment.yaml
  - namespace.yaml
  - poddisruptionbudget.yaml
  - policy.yaml
  - service.yaml
  - serviceaccount.yaml
  - signing.yaml
  - webhooks.yaml
