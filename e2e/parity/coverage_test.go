package parity

import (
	"regexp"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
)

// unserved maps each resource type that no supported cluster accepts to the API version that it writes.
var unserved = map[string]string{
	"kubernetes_certificate_signing_request":       "certificates.k8s.io/v1beta1",
	"kubernetes_cron_job":                          "batch/v1beta1",
	"kubernetes_csi_driver":                        "storage.k8s.io/v1beta1",
	"kubernetes_horizontal_pod_autoscaler_v2beta2": "autoscaling/v2beta2",
	"kubernetes_ingress":                           "extensions/v1beta1",
	"kubernetes_pod_disruption_budget":             "policy/v1beta1",
}

// unversioned lists, without their prefix, the types that are an older name for the type with the suffix _v1.
var unversioned = []string{
	"api_service", "cluster_role", "cluster_role_binding", "config_map", "default_service_account", "deployment", "endpoints",
	"ingress_class", "job", "limit_range", "mutating_webhook_configuration", "namespace", "network_policy", "persistent_volume",
	"persistent_volume_claim", "pod", "priority_class", "replication_controller", "resource_quota", "role", "role_binding",
	"secret", "service", "service_account", "stateful_set", "storage_class", "validating_webhook_configuration",
}

var resourceBlock = regexp.MustCompile(`(?m)^resource "(\w+)"`)

type providerSchemas struct {
	Providers map[string]struct {
		Resources map[string]struct{} `json:"resource_schemas"`
	} `json:"provider_schemas"`
}

// checkCoverage fails if the provider has a resource type that is neither used by a configuration nor excused.
func checkCoverage(t *testing.T, cluster *cluster) {
	workspace, err := cluster.NewWorkspace(t.Context(), lab.WorkspaceOptions{Name: "schema", Config: `provider "kubernetes" {}`})
	assert.NoError(t, err)
	content, err := output(t.Context(), workspace, "providers", "schema", "-json")
	assert.NoError(t, err)
	schemas, err := decode[providerSchemas](content)
	assert.NoError(t, err)
	types := schemas.Providers["registry.terraform.io/hashicorp/kubernetes"].Resources

	covered := map[string]bool{}
	for _, c := range configurations {
		for _, file := range c.files(t) {
			for _, match := range resourceBlock.FindAllStringSubmatch(file, -1) {
				covered[match[1]] = true
			}
		}
	}
	for _, name := range unversioned {
		covered["kubernetes_"+name] = covered["kubernetes_"+name+"_v1"]
	}
	covered["kubernetes_daemonset"] = covered["kubernetes_daemon_set_v1"]
	for name, version := range unserved {
		_, err := cluster.Person.Clientset.Discovery().ServerResourcesForGroupVersion(version)
		covered[name] = apierrors.IsNotFound(err)
	}

	for name := range types {
		if !covered[name] {
			t.Errorf("no configuration uses %s", name)
		}
	}
	for name := range covered {
		if _, exists := types[name]; !exists {
			t.Errorf("the provider has no resource type %s", name)
		}
	}
}
