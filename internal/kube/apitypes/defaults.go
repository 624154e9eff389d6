package apitypes

import (
	"slices"
	"strings"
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

// Fills reports whether the API server gives a field of this struct a default.
func (f Field) Fills(name string) bool { return slices.Contains(defaulted[f.Struct()], name) }

// IsAlwaysThere reports whether the API server stores the struct even if a client leaves it out.
func (f Field) IsAlwaysThere() bool {
	return f.Struct() != "" && !f.Optional || f.Struct() == "PodSecurityContext"
}
