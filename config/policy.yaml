# `make generate` writes this from charts/hooktrail. Change it with an overlay.
apiVersion: v1
kind: ConfigMap
metadata:
  name: hooktrail-policy
  namespace: "hooktrail"
  labels:
    app.kubernetes.io/name: hooktrail
    app.kubernetes.io/instance: "hooktrail"
    app.kubernetes.io/version: "v0.1.0"
data:
  policy.yaml: |
    adopters:
      groups: []
      users: []
    controllers:
    - name: kubernetes
      users:
      - system:serviceaccount:kube-system:*
      - system:kube-controller-manager
      - system:kube-scheduler
    - name: olm
      users:
      - system:serviceaccount:olm:olm-operator-serviceaccount
      - system:serviceaccount:openshift-operator-lifecycle-manager:olm-operator-serviceaccount
    - name: rancher
      users:
      - system:serviceaccount:cattle-system:rancher
      - system:serviceaccount:cattle-system:cattle
    - name: openshift
      users:
      - system:serviceaccount:openshift-infra:*
      - system:serviceaccount:openshift-controller-manager:openshift-controller-manager-sa
      - system:serviceaccount:openshift-service-ca:service-ca
    - name: cert-manager
      users:
      - system:serviceaccount:cert-manager:cert-manager
      - system:serviceaccount:cert-manager:cert-manager-cainjector
    - name: reloader
      users:
      - system:serviceaccount:reloader:reloader
      - system:serviceaccount:reloader:reloader-reloader
      - system:serviceaccount:default:reloader-reloader
    managers:
    - Terraform
    - HashiCorp
    recordPlainApplies: false
