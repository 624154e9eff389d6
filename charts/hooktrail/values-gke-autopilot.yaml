# GKE Autopilot refuses a webhook whose rules have a wildcard for the group or the resource, and keeps its own namespaces
# from all webhooks. Install with: helm install hooktrail charts/hooktrail -f charts/hooktrail/values-gke-autopilot.yaml
#
# The recorder sees only the resources below. Add a rule for each group of custom resources that Terraform manages.
webhook:
  excludedNamespaces: [kube-system, kube-node-lease, gke-gmp-system, gke-managed-system, gke-managed-cim]
  rules:
    - operations: [CREATE, UPDATE]
      apiGroups: [""]
      apiVersions: [v1]
      resources:
        - configmaps
        - limitranges
        - namespaces
        - namespaces/status
        - namespaces/finalize
        - persistentvolumeclaims
        - persistentvolumeclaims/status
        - pods
        - pods/status
        - resourcequotas
        - resourcequotas/status
        - secrets
        - serviceaccounts
        - services
        - services/status
    - operations: [CREATE, UPDATE]
      apiGroups: [apps]
      apiVersions: [v1]
      resources:
        - daemonsets
        - daemonsets/status
        - deployments
        - deployments/status
        - statefulsets
        - statefulsets/status
    - operations: [CREATE, UPDATE]
      apiGroups: [autoscaling]
      apiVersions: [v2]
      resources:
        - horizontalpodautoscalers
        - horizontalpodautoscalers/status
    - operations: [CREATE, UPDATE]
      apiGroups: [batch]
      apiVersions: [v1]
      resources:
        - cronjobs
        - cronjobs/status
        - jobs
        - jobs/status
    - operations: [CREATE, UPDATE]
      apiGroups: [networking.k8s.io]
      apiVersions: [v1]
      resources:
        - ingressclasses
        - ingresses
        - ingresses/status
        - networkpolicies
    - operations: [CREATE, UPDATE]
      apiGroups: [policy]
      apiVersions: [v1]
      resources:
        - poddisruptionbudgets
        - poddisruptionbudgets/status
    - operations: [CREATE, UPDATE]
      apiGroups: [rbac.authorization.k8s.io]
      apiVersions: [v1]
      resources:
        - clusterrolebindings
        - clusterroles
        - rolebindings
        - roles
    - operations: [CREATE, UPDATE]
      apiGroups: [scheduling.k8s.io]
      apiVersions: [v1]
      resources:
        - priorityclasses
    - operations: [CREATE, UPDATE]
      apiGroups: [storage.k8s.io]
      apiVersions: [v1]
      resources:
        - storageclasses
