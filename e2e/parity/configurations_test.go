package parity

import (
	"path/filepath"
	"testing"

	"github.com/hooktrail/hooktrail/internal/assert"
)

// configuration is the files testdata/NAME-*.tf, with the hand edits that its objects get in their second version.
type configuration struct {
	name  string
	edits []edit
}

// edit is a change that a person makes with kubectl.
type edit struct {
	// shownBy is the resource that the plain plan must then change, which proves that the edit reached its target.
	// It is empty for an edit that plain Terraform tolerates.
	shownBy string
	// command holds kubectl's arguments, divided by spaces. The namespace defaults to the configuration's name.
	command string
}

func mergePatch(object, patch string) string { return "patch " + object + " --type=merge -p " + patch }

var configurations = []configuration{
	{name: "typed", edits: []edit{
		{"kubernetes_namespace_v1.own", "label namespace/typed-own added=by-hand stays-"},
		{"kubernetes_config_map_v1.app", mergePatch("configmap/app", `{"data":{"changes":"edited","stays":null,"empty":null}}`)},
		{"kubernetes_config_map_v1.emptied", "annotate configmap/emptied added=by-hand"},
		{"kubernetes_config_map_v1.renamed", "delete configmap/renamed-2"},
		{"kubernetes_secret_v1.app", mergePatch("secret/app", `{"stringData":{"changes":"edited","added":"by-hand"}}`)},
		{"", mergePatch("secret/write-only", `{"stringData":{"password":"edited"}}`)},
		{"kubernetes_deployment_v1.app", "set image deployment/app main=edited"},
		{"kubernetes_deployment_v1.app", "set env deployment/app added=by-hand stays-"},
		{"kubernetes_stateful_set_v1.store", "scale statefulset/store --replicas=3"},
		{"kubernetes_daemon_set_v1.agent", mergePatch("daemonset/agent", `{"spec":{"template":{"spec":{"hostPID":true}}}}`)},
		{"kubernetes_cron_job_v1.nightly", mergePatch("cronjob/nightly", `{"spec":{"suspend":true,"timeZone":null}}`)},
		{"kubernetes_pod_v1.solo", "label pod/solo --overwrite changes=edited"},
		{"kubernetes_service_v1.app", mergePatch("service/app", `{"spec":{"selector":{"stays":null}}}`)},
		{"kubernetes_network_policy_v1.app", mergePatch("networkpolicy/app", `{"spec":{"ingress":[{}]}}`)},
		{"kubernetes_role_v1.app", `patch role/app --type=json -p [{"op":"add","path":"/rules/0/verbs/-","value":"delete"}]`},
		{"kubernetes_role_binding_v1.app", "set subject rolebinding/app --user=eve"},
		{"kubernetes_service_account_v1.app", mergePatch("serviceaccount/app", `{"automountServiceAccountToken":true}`)},
		{"kubernetes_labels.part", "-n typed-existing label configmap/labelled --overwrite changes=edited"},
		{"kubernetes_config_map_v1_data.part", "-n typed-existing " + mergePatch("configmap/filled", `{"data":{"stays":null}}`)},
		{"kubernetes_env.part", "-n typed-existing set env deployment/configured changes=edited"},
	}},
	{name: "manifests", edits: []edit{
		{"kubernetes_manifest.config", mergePatch("configmap/config", `{"data":{"changes":"edited","stays":null,"empty":null}}`)},
		{"kubernetes_manifest.strict", "label configmap/strict --overwrite changes=edited stays-"},
		{"kubernetes_manifest.renamed", "delete configmap/renamed-2"},
		{"kubernetes_manifest.secret", mergePatch("secret/secret", `{"stringData":{"changes":"edited"}}`)},
		{"kubernetes_manifest.service", mergePatch("service/service", `{"spec":{"selector":{"stays":null}}}`)},
		{"kubernetes_manifest.deployment", "scale deployment/deployment --replicas=3"},
		{"kubernetes_manifest.deployment", "set image deployment/deployment helper=edited"},
		{"kubernetes_manifest.gadget", mergePatch("gadget/gadget", `{"spec":{"enabled":false,"ratio":null,"target":20,"tags":[]}}`)},
		{"", mergePatch("gadget/defaults", `{"spec":{"mode":"edited"}}`)},
		{"", mergePatch("gadget/computed", `{"spec":{"mode":"edited"}}`)},
		{"kubernetes_manifest.flag", mergePatch("widget/flag", `{"spec":{"settings":{"debug":"false"}}}`)},
		{"kubernetes_manifest.count", mergePatch("widget/count", `{"spec":{"settings":{"workers":"1"}}}`)},
		{"kubernetes_manifest.settings", mergePatch("widget/settings", `{"spec":{"settings":{"release":7,"nested":{"map":null}}}}`)},
		{"kubernetes_manifest.blob", mergePatch("blob/blob", `{"spec":{"text":"edited","list":[2,1]}}`)},
		{"kubernetes_manifest.blob_flag", mergePatch("blob/blob-flag", `{"spec":{"debug":"false"}}`)},
	}},
	{name: "references", edits: []edit{
		{"kubernetes_network_policy_v1.reader", "label namespace/references-bare added=by-hand"},
		{"kubernetes_config_map_v1.reader", "scale deployment/manifest --replicas=3"},
		{"kubernetes_deployment_v1.app", "delete service/manifest"},
		{"", "label job/manual added=by-hand"},
		{"", "scale deployment/app --replicas=2"},
	}},
}

// files returns the configuration's files by name.
func (c configuration) files(t *testing.T) map[string]string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join("testdata", c.name+"-*.tf"))
	assert.NoError(t, err)
	files := map[string]string{}
	for _, path := range append(paths, filepath.Join("testdata", "variables.tf")) {
		files[filepath.Base(path)] = assert.ReadFile(t, path)
	}
	return files
}
