package audit_test

import (
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
)

// plain runs Terraform without the wrapper.
func plain(t *testing.T, w *lab.Workspace, status int, args ...string) string {
	t.Helper()
	return lab.Expect(t, status)(w.Plain(t.Context(), args...)).Stdout
}

func TestSuggestionsGiveAnEmptyPlan(t *testing.T) {
	ns := namespace(t, "suggest")
	threeWebhooks(t, ns)
	addWebhook(t, lab.Webhook{Name: "values", Namespace: ns, Resources: []string{"configmaps", "widgets", "statefulsets"}}, func(o *unstructured.Unstructured) {
		switch app := container(podSpec(o), "app"); o.GetKind() {
		case "ConfigMap":
			set(o, "safe", "data", "mode")
		case "Widget":
			set(o, "stable", "spec", "channel")
			set(o, "3", "spec", "parameters", `a "${b}"`)
			set(o, int64(3), "spec", "size")
		default:
			app["image"], app["securityContext"] = "mirror/postgres:1", object{"runAsUser": int64(1000)}
			app["resources"] = object{"limits": object{"cpu": "1"}}
		}
	})
	w, err := cluster.NewWorkspace(t.Context(), lab.WorkspaceOptions{
		Name: ns, Config: assert.ReadFile(t, "testdata/suggest.tf"), Files: map[string]string{"shop/main.tf": assert.ReadFile(t, "testdata/shop.tf")},
	})
	assert.NoError(t, err)
	plain(t, w, 1, "apply", "-auto-approve") // The provider rejects what webhooks did to the manifests.

	state := plain(t, w, 0, "show", "-json")
	root := call{input: state}.run(t, "suggest").Stdout
	has(t, root, `ignore_labels = [ "^team$", ]`, `"^example\\.com/stamp$"`, `data["mode"],`, `!data,`, "Hides:", "--module module.shop",
		"spec[0].template[0].spec[0].container,", `spec[0].template[0].spec[0].node_selector["zone"],`,
		`"spec.template.spec.containers",`, `"spec.channel",`, `"spec.parameters[\"a \\\"$$${b}\\\"\"]",`, "!spec.size", "terraform untaint")
	shop := hooktrail(t, "suggest", "--module", "module.shop", "-f", tempFile(t, "\ufeff"+state+"\r\n"))
	has(t, shop, "container[0].image,", "container[0].security_context,", "!container,", "!provider")
	assert.NoError(t, w.WriteFile("hooktrail_override.tf", root))
	assert.NoError(t, w.WriteFile("shop/hooktrail_override.tf", shop))
	has(t, plain(t, w, 0, "apply", "-auto-approve"), "2 added, 0 changed, 2 destroyed")
	plain(t, w, 0, "plan", "-detailed-exitcode")

	kubectl(t, cluster.Person, "patch", "-n", ns, "cm/one", "-p", `{"data":{"greeting":"drift"}}`)
	has(t, plain(t, w, 2, "plan", "-detailed-exitcode", "-var", "v=2"), `"drift" -> "hello"`, `"1" -> "2"`, "2 to change")

	call{input: assert.ReadFile(t, filepath.Join(w.Dir, "terraform.tfstate"))}.refused(t, "a state file has not", "suggest")
	call{input: state[:len(state)/2]}.refused(t, "terraform show -json", "suggest")
	call{input: state}.refused(t, "no Kubernetes objects in", "suggest", "--module", "shop")
	kubectl(t, cluster.Person, "delete", "-n", ns, "cm/two")
	call{input: state}.refused(t, `(not in this cluster): kubernetes_config_map_v1.app["two"]`, "suggest")
}

func TestTheModuleGivesAnEmptyPlan(t *testing.T) {
	ns := namespace(t, "module")
	addWebhook(t, lab.Webhook{Name: "team", Namespace: ns}, func(o *unstructured.Unstructured) {
		setLabel("example.com/team", "shop")(o)
		set(o, "grüße", "metadata", "annotations", "short")
		set(o, strings.Repeat("é", 127), "metadata", "annotations", "long")
	})
	files := map[string]string{}
	for _, name := range []string{"main.tf", "variables.tf", "outputs.tf"} {
		files["ignore-injected/"+name] = assert.ReadFile(t, "../../modules/ignore-injected/"+name)
	}
	w, err := cluster.NewWorkspace(t.Context(), lab.WorkspaceOptions{Name: ns, Config: assert.ReadFile(t, "testdata/module.tf"), Files: files})
	assert.NoError(t, err)
	// The first apply knows no record, so the keys get into the state. The second takes them out.
	plain(t, w, 0, "apply", "-auto-approve")
	has(t, plain(t, w, 0, "apply", "-auto-approve", "-var", "copies=2"), "1 added, 1 changed")
	assert.Equal(t, "patterns", decode[[]string](t, plain(t, w, 0, "output", "-json", "patterns")), []string{`^example\.com/team$`, "^long$", "^short$"})
	plain(t, w, 0, "plan", "-detailed-exitcode", "-var", "copies=2")

	kubectl(t, cluster.Controller, "patch", "-n", ns, "cm/app-0", "--field-manager=platform", "-p", `{"metadata":{"labels":{"tier":"gold","plan":"a"}}}`)
	withoutRecorder(t, func() { kubectl(t, cluster.Person, "label", "-n", ns, "cm/app-0", "--overwrite", "plan=b", "by=hand") })
	has(t, plain(t, w, 2, "plan", "-detailed-exitcode", "-var", "copies=2"), `- "by" = "hand" -> null`, `- "plan" = "b" -> null`, `!- "tier"`)
}
