package audit_test

import (
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
)

func recordedPaths(t *testing.T, object, namespace string) []string {
	t.Helper()
	return slices.Sorted(maps.Keys(recorded(t, object, "-n", namespace)))
}

func TestAdopt(t *testing.T) {
	ns := namespace(t, "adopt")
	threeWebhooks(t, ns)
	withoutRecorder(t, func() {
		t.Run("a webhook that is gone", func(t *testing.T) {
			addWebhook(t, lab.Webhook{Name: "retired", Namespace: ns}, setLabel("retired", "yes"))
			create(t, ns, deployment, secret)
		})
		_, err := cluster.Deployer.KubectlWithInput(t.Context(), strings.Replace(deployment, "name: app,", "name: applied,", 1),
			"apply", "-n", ns, "--server-side", "--field-manager=Terraform", "-f", "-")
		assert.NoError(t, err)
		kubectl(t, cluster.Person, "label", "-n", ns, "deploy/app", "by=hand")
		kubectl(t, cluster.Person, "set", "env", "-n", ns, "deploy/applied", "-c", "proxy", "DEBUG=1")
		// A person who sets what the webhook would is still a person.
		kubectl(t, cluster.Person, "label", "-n", ns, "deploy/applied", "--overwrite", "team=mine")

		call{}.refused(t, "the recorder did not answer", "adopt", "-n", ns, "deploy/app", "--yes")
		call{input: configMap}.refused(t, "the recorder did not answer", "preview", "-n", ns, "-f", "-")
		has(t, call{status: 1}.run(t, "doctor").Stdout, "failed registration The recorder is not installed. -> Install")
	})

	has(t, hooktrail(t, "adopt", "-n", ns, "--all", "--dry-run"),
		"adopt/app "+pod+"containers[name=proxy] container,privilege adopt",
		"adopt/app metadata.labels.by - leave out: set by kubectl-label",
		"adopt/app metadata.labels.retired - leave out: no webhook adds it today",
		`stamp"] - leave out: a webhook adds it today, but with another value`,
		"adopt/applied "+pod+"containers[name=proxy] - leave out: set by kubectl-set",
		"adopt/applied metadata.labels.team - leave out: set by kubectl-label",
		"Secret adopt/app data.token - adopt", "!dnsPolicy", "!"+injectedValue)
	has(t, call{input: "n\n", status: 1}.run(t, "adopt", "-n", ns, "deploy/app").Stderr, "nothing was written")
	stranger := call{user: cluster.Person}.run(t, "adopt", "-n", ns, "--all", "--dry-run")
	has(t, stranger.Stdout, "containers[name=proxy] container,privilege adopt")
	has(t, stranger.Stderr, "you may not adopt", "policy.adopters")
	assert.Equal(t, "warnings for an adopter", call{}.run(t, "adopt", "-n", ns, "--all", "--dry-run").Stderr, "")
	call{user: cluster.Person}.refused(t, "adopters", "adopt", "-n", ns, "deploy/app", "--yes")
	assert.Equal(t, "before adoption", recordedPaths(t, "deploy/app", ns), []string(nil))

	has(t, call{input: "y\n"}.run(t, "adopt", "-n", ns, "--all").Stdout, "Deployment adopt/app: adopted 5")
	const inferred, stamp = "webhook (inferred)", `metadata.annotations["example.com/stamp"]`
	adopted := recorded(t, "deploy/app", "-n", ns)
	delete(adopted, stamp) // The adoption is a write, which the webhook stamps.
	assert.Equal(t, "adopted", adopted, map[string]string{
		"metadata.labels.team": inferred, "spec.template.metadata.labels.mesh": inferred,
		pod + "containers[name=proxy]": inferred, pod + "volumes[name=sockets]": inferred, pod + "containers[name=app].image": inferred,
	})
	has(t, strings.Join(recordedPaths(t, "deploy/applied", ns), " "), "volumes[name=sockets]", "!proxy", "!team")
	has(t, hooktrail(t, "explain", "secret/app", "-n", ns), "token: (masked) # <- added by webhook (inferred); only the recorder")
	has(t, call{}.run(t, "adopt", "-n", ns, "--all").Stderr, "Nothing to adopt.")

	kubectl(t, cluster.Person, "create", "-n", ns, "cm", "by-hand")
	call{}.refused(t, "none of Terraform's field managers", "adopt", "-n", ns, "cm/by-hand")
	call{}.refused(t, "either name objects", "adopt", "-A")
}

func TestAdoptedFieldsLeaveThePlan(t *testing.T) {
	ns := namespace(t, "late")
	var retired atomic.Bool
	addWebhook(t, lab.Webhook{Name: "mesh", Namespace: ns, Operations: onCreate, Resources: []string{"deployments", "services"}}, func(o *unstructured.Unstructured) {
		if retired.Load() {
			return
		}
		setLabel("team", "shop")(o)
		if spec := podSpec(o); o.GetKind() == "Deployment" {
			container(spec, "app")["resources"] = object{"limits": object{"cpu": "1"}}
			spec["containers"] = append(spec["containers"].([]any), object{"name": "proxy", "image": "proxy:1"})
		}
	})
	w, err := cluster.NewWorkspace(t.Context(), lab.WorkspaceOptions{Name: ns, Config: assert.ReadFile(t, "testdata/late.tf")})
	assert.NoError(t, err)
	withoutRecorder(t, func() { plain(t, w, 0, "apply", "-auto-approve") })
	planStatus := func() int {
		result, err := w.Wrapped(t.Context(), "plan", "-detailed-exitcode")
		assert.NoError(t, err)
		return result.ExitCode
	}
	has(t, hooktrail(t, "adopt", "-n", ns, "--all", "--yes"), "Deployment late/app: adopted 3", "Service late/app: adopted 1", "!leave out")
	// From here on, only a record can explain the webhook's fields.
	retired.Store(true)
	assert.Equal(t, "plan after adopt", planStatus(), 0)
	hooktrail(t, "forget", "-n", ns, "svc/app")
	assert.Equal(t, "plan after forget", planStatus(), 2)
}

func TestForget(t *testing.T) {
	ns := namespace(t, "forget")
	threeWebhooks(t, ns)
	create(t, ns, deployment, secret, configMap)
	all := recordedPaths(t, "deploy/app", ns)

	has(t, hooktrail(t, "forget", "-n", ns, "deploy/app", "--dry-run"), "record removed (dry run)")
	assert.Equal(t, "after a dry run", recordedPaths(t, "deploy/app", ns), all)
	has(t, hooktrail(t, "forget", "-n", ns, "deploy/app", "--path", pod+"volumes[*]"), "forgot "+pod+"volumes[name=sockets]", "!record removed")
	assert.Equal(t, "after one entry", recordedPaths(t, "deploy/app", ns), slices.DeleteFunc(all, func(path string) bool { return strings.Contains(path, "sockets") }))
	has(t, call{}.run(t, "forget", "-n", ns, "deploy/app", "--path", "data").Stderr, "Nothing to forget.")
	call{}.refused(t, "cannot read", "forget", "-n", ns, "deploy/app", "--path", "spec[")
	call{}.refused(t, "not found", "forget", "-n", ns, "deploy/gone")

	has(t, call{user: cluster.Person}.run(t, "forget", "-n", ns, "cm/app").Stdout, "ConfigMap forget/app: record removed")
	has(t, kubectl(t, cluster.Deployer, "get", "-n", ns, "cm/app", "-o", "yaml"), "team: shop", "!hooktrail")

	withoutRecorder(t, func() {
		has(t, call{status: 1}.run(t, "forget", "-n", ns, "--all").Stderr, "forget: 2. Forget?", "nothing was written")
		hooktrail(t, "forget", "-n", ns, "--all", "--yes")
		has(t, kubectl(t, cluster.Deployer, "get", "-n", ns, "deploy,secret", "-o", "yaml"), "team: shop", "!hooktrail")
	})
}
