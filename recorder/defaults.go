package recorder

import (
	"slices"

	"github.com/hooktrail/hooktrail/internal/kube/ownership"
)

// DefaultPolicy returns the policy that applies when none is configured. It names only
// accounts that one controller alone uses, each in its usual namespace: people and GitOps
// tools have accounts in kube-system too, and anybody may reuse a name elsewhere.
func DefaultPolicy() Policy {
	return Policy{Managers: ownership.DefaultManagers(), Controllers: []Rule{
		// From kubernetes/kubernetes 1.37: controller_policy.go and namespace_policy.go in the RBAC bootstrap policy.
		{Name: "kubernetes", Users: slices.Concat(
			[]string{"system:kube-controller-manager", "system:kube-scheduler"},
			accounts("kube-system",
				"attachdetach-controller", "bootstrap-signer", "certificate-controller", "clusterrole-aggregation-controller",
				"cronjob-controller", "daemon-set-controller", "deployment-controller", "device-taint-eviction-controller",
				"disruption-controller", "endpoint-controller", "endpointslice-controller", "endpointslicemirroring-controller",
				"ephemeral-volume-controller", "expand-controller", "generic-garbage-collector", "horizontal-pod-autoscaler",
				"job-controller", "kube-apiserver-serving-clustertrustbundle-publisher", "legacy-service-account-token-cleaner",
				"namespace-controller", "node-controller", "persistent-volume-binder", "pod-garbage-collector",
				"podcertificaterequestcleaner", "podgroup-protection-controller", "pv-protection-controller",
				"pvc-protection-controller", "replicaset-controller", "replication-controller", "resource-claim-controller",
				"resourcepoolstatusrequest-controller", "resourcequota-controller", "root-ca-cert-publisher", "route-controller",
				"selinux-warning-controller", "service-account-controller", "service-cidrs-controller", "service-controller",
				"statefulset-controller", "storage-version-garbage-collector", "storage-version-migrator-controller",
				"token-cleaner", "ttl-after-finished-controller", "ttl-controller", "validatingadmissionpolicy-status-controller",
				"volumeattributesclass-protection-controller",
			),
		)},
		// From the manifests of the AWS, Azure, DigitalOcean, GCP, Hetzner and OpenStack cloud providers.
		{Name: "cloud-controller-manager", Users: slices.Concat(
			[]string{"system:cloud-controller-manager"},
			accounts("kube-system",
				"aws-cloud-provider", "cloud-controller-manager", "cloud-node-manager", "hcloud-cloud-controller-manager",
				"tagging-controller",
			),
		)},
		// From aws-load-balancer-controller, amazon-vpc-resource-controller-k8s and ingress-gce.
		{Name: "cloud-networking", Users: slices.Concat(
			[]string{"eks:vpc-resource-controller", "system:controller:glbc"},
			accounts("kube-system", "aws-load-balancer-controller", "glbc"),
		)},
		// From the manifests of each CSI driver's controller, and of external-snapshotter.
		{Name: "cloud-storage", Users: slices.Concat(
			accounts("kube-system",
				"csi-azuredisk-controller-sa", "csi-azurefile-controller-sa", "csi-cinder-controller-sa", "csi-do-controller-sa",
				"ebs-csi-controller-sa", "efs-csi-controller-sa", "fsx-csi-controller-sa", "hcloud-csi-controller",
				"snapshot-controller", "volume-snapshot-controller",
			),
			accounts("gce-pd-csi-driver", "csi-gce-pd-controller-sa"),
		)},
		// From kubernetes/autoscaler's examples, and Karpenter's guide.
		{Name: "node-autoscalers", Users: accounts("kube-system", "cluster-autoscaler", "karpenter")},
		{Name: "olm", Users: slices.Concat(
			accounts("olm", "olm-operator-serviceaccount"),
			accounts("openshift-operator-lifecycle-manager", "olm-operator-serviceaccount"),
		)},
		{Name: "rancher", Users: accounts("cattle-system", "rancher", "cattle")},
		// From openshift-controller-manager, cluster-policy-controller and route-controller-manager. Not
		// template-instance-controller, which writes whatever a user's template says.
		{Name: "openshift", Users: slices.Concat(
			accounts("openshift-infra",
				"build-config-change-controller", "build-controller", "cluster-csr-approver-controller",
				"cluster-quota-reconciliation-controller", "default-rolebindings-controller", "deployer-controller",
				"deploymentconfig-controller", "image-import-controller", "image-trigger-controller",
				"ingress-to-route-controller", "namespace-security-allocation-controller", "origin-namespace-controller",
				"podsecurity-admission-label-syncer-controller", "privileged-namespaces-psa-label-syncer",
				"service-ingress-ip-controller", "serviceaccount-controller", "serviceaccount-pull-secrets-controller",
				"template-instance-finalizer-controller", "unidling-controller",
			),
			accounts("openshift-controller-manager", "openshift-controller-manager-sa"),
			accounts("openshift-service-ca", "service-ca"),
		)},
		{Name: "cert-manager", Users: accounts("cert-manager", "cert-manager", "cert-manager-cainjector")},
		{Name: "reloader", Users: slices.Concat(
			accounts("reloader", "reloader", "reloader-reloader"),
			accounts("default", "reloader-reloader"),
		)},
		{Name: "reloader-env", Paths: []string{"**.containers[*].env[name=STAKATER_*]"}, Users: slices.Concat(
			accounts("reloader", "reloader", "reloader-reloader"),
			accounts("default", "reloader-reloader"),
		)},
		{Name: "clusterrole-aggregation", Kinds: []string{"ClusterRole.rbac.authorization.k8s.io"}, Paths: []string{"rules"}, Users: slices.Concat(
			[]string{"system:kube-controller-manager"},
			accounts("kube-system", "clusterrole-aggregation-controller"),
		)},
	}}
}

func accounts(namespace string, names ...string) []string {
	users := make([]string, len(names))
	for i, name := range names {
		users[i] = "system:serviceaccount:" + namespace + ":" + name
	}
	return users
}
