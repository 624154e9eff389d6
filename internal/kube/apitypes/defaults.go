package apitypes

import (
	"slices"
	"strings"

	"github.com/hooktrail/hooktrail/record"
)

// defaulted lists, by Go type, the fields that the API server fills when a client
// leaves them out. Its OpenAPI document names only a few of them.
var defaulted = byType(map[string]string{
	"AzureDiskVolumeSource":                  "cachingMode fsType kind readOnly",
	"CSIDriverSpec":                          "attachRequired fsGroupPolicy podInfoOnMount requiresRepublish seLinuxMount storageCapacity volumeLifecycleModes",
	"CertificateSigningRequestSpec":          "extra groups uid username",
	"ClientIPConfig":                         "timeoutSeconds",
	"ConfigMapVolumeSource":                  "defaultMode",
	"Container":                              "imagePullPolicy terminationMessagePath terminationMessagePolicy",
	"ContainerPort":                          "protocol",
	"CronJobSpec":                            "concurrencyPolicy failedJobsHistoryLimit successfulJobsHistoryLimit suspend",
	"CustomResourceDefinitionNames":          "listKind singular",
	"CustomResourceDefinitionSpec":           "conversion",
	"DaemonSetSpec":                          "revisionHistoryLimit updateStrategy",
	"DaemonSetUpdateStrategy":                "rollingUpdate type",
	"DeploymentSpec":                         "progressDeadlineSeconds replicas revisionHistoryLimit strategy",
	"DeploymentStrategy":                     "rollingUpdate type",
	"DownwardAPIVolumeSource":                "defaultMode",
	"EndpointPort":                           "name protocol",
	"FlowSchemaSpec":                         "matchingPrecedence",
	"GRPCAction":                             "service",
	"HPAScalingRules":                        "policies selectPolicy stabilizationWindowSeconds",
	"HTTPGetAction":                          "path scheme",
	"HorizontalPodAutoscalerBehavior":        "scaleDown scaleUp",
	"HorizontalPodAutoscalerSpec":            "metrics minReplicas targetCPUUtilizationPercentage",
	"HostPathVolumeSource":                   "type",
	"ISCSIPersistentVolumeSource":            "iscsiInterface",
	"ISCSIVolumeSource":                      "iscsiInterface",
	"ImageVolumeSource":                      "pullPolicy",
	"IngressClassParametersReference":        "scope",
	"JobSpec":                                "backoffLimit completionMode completions manualSelector parallelism podReplacementPolicy selector suspend",
	"LimitRangeItem":                         "default defaultRequest",
	"MatchResources":                         "matchPolicy namespaceSelector objectSelector",
	"MutatingWebhook":                        "failurePolicy matchPolicy namespaceSelector objectSelector reinvocationPolicy timeoutSeconds",
	"NamedRuleWithOperations":                "scope",
	"NamespaceSpec":                          "finalizers",
	"NetworkPolicyPort":                      "protocol",
	"NetworkPolicySpec":                      "policyTypes",
	"ObjectFieldSelector":                    "apiVersion",
	"PersistentVolumeClaim":                  "apiVersion kind status",
	"PersistentVolumeClaimSpec":              "dataSource dataSourceRef volumeMode volumeName",
	"PersistentVolumeClaimStatus":            "phase",
	"PersistentVolumeSpec":                   "persistentVolumeReclaimPolicy volumeMode",
	"PodFailurePolicyOnPodConditionsPattern": "status",
	"PodSpec":                                "dnsPolicy enableServiceLinks nodeName preemptionPolicy priority restartPolicy schedulerName serviceAccount terminationGracePeriodSeconds",
	"PriorityClass":                          "preemptionPolicy",
	"Probe":                                  "failureThreshold periodSeconds successThreshold timeoutSeconds",
	"ProjectedVolumeSource":                  "defaultMode",
	"RBDPersistentVolumeSource":              "keyring pool user",
	"RBDVolumeSource":                        "keyring pool user",
	"ReplicaSetSpec":                         "replicas",
	"ReplicationControllerSpec":              "replicas selector",
	"ResourceFieldSelector":                  "divisor",
	"RoleRef":                                "apiGroup",
	"RollingUpdateDaemonSet":                 "maxSurge maxUnavailable",
	"RollingUpdateDeployment":                "maxSurge maxUnavailable",
	"RollingUpdateStatefulSetStrategy":       "maxUnavailable partition",
	"RuleWithOperations":                     "scope",
	"Secret":                                 "type",
	"SecretVolumeSource":                     "defaultMode",
	"ServiceAccountTokenProjection":          "expirationSeconds",
	"ServicePort":                            "nodePort protocol targetPort",
	"ServiceReference":                       "port",
	"ServiceSpec":                            "allocateLoadBalancerNodePorts clusterIP clusterIPs externalTrafficPolicy healthCheckNodePort internalTrafficPolicy ipFamilies ipFamilyPolicy sessionAffinity sessionAffinityConfig type",
	"SessionAffinityConfig":                  "clientIP",
	"StatefulSetPersistentVolumeClaimRetentionPolicy": "whenDeleted whenScaled",
	"StatefulSetSpec":               "persistentVolumeClaimRetentionPolicy podManagementPolicy replicas revisionHistoryLimit serviceName updateStrategy",
	"StatefulSetUpdateStrategy":     "rollingUpdate type",
	"StorageClass":                  "reclaimPolicy volumeBindingMode",
	"Subject":                       "apiGroup",
	"ValidatingAdmissionPolicySpec": "failurePolicy",
	"ValidatingWebhook":             "failurePolicy matchPolicy namespaceSelector objectSelector timeoutSeconds",
})

func byType(table map[string]string) map[string][]string {
	fields := make(map[string][]string, len(table))
	for name, list := range table {
		fields[name] = strings.Fields(list)
	}
	return fields
}

// Defaults reports whether the API server fills in the path's last step, or a step
// before it, when an object has only the first few.
//
//	containers[app].livenessProbe.periodSeconds  with the probe sent     yes
//	                                             with no probe sent      no
func (f Field) Defaults(path record.Path, sent int) bool {
	holder := f.At(path[:sent])
	for _, step := range path[sent:] {
		if slices.Contains(defaulted[holder.Struct()], step.Field) {
			return true
		}
		// A struct that is no pointer is there even if it was not sent.
		if holder = holder.Member(step.Field); holder.Struct() == "" || holder.Optional || step.IsElement() {
			return holder.Struct() == "PodSecurityContext" && step == path.Last()
		}
	}
	return sent < len(path)
}
