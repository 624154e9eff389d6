package audit_test

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/record"
)

// injectOnce does one thing of each kind to new Deployments and Secrets.
func injectOnce(t *testing.T, namespace string) {
	t.Helper()
	addWebhook(t, lab.Webhook{Name: "once", Namespace: namespace, Operations: onCreate}, func(o *unstructured.Unstructured) {
		if o.GetKind() == "Secret" {
			set(o, injectedValue, "data", "token")
			return
		}
		spec := podSpec(o)
		setLabel("team", "shop")(o)
		app := container(spec, "app")
		app["image"], app["args"] = "mirror.example/nginx:1", []any{"--traced"}
		spec["containers"] = append(spec["containers"].([]any), object{"name": "proxy", "image": "proxy:1"})
		unstructured.RemoveNestedField(spec, "nodeSelector", "zone")
	})
}

// tampered returns who is named for each field that no longer matches.
func tampered(t *testing.T, c call, args ...string) map[string]string {
	t.Helper()
	editors := map[string]string{}
	for _, row := range decode[report](t, c.run(t, append(args, "-o", "json")...).Stdout).Fields {
		if row.State == record.Differs {
			path, _, _ := strings.Cut(row.Path, "[#")
			editors[path] = row.Editor()
		}
	}
	return editors
}

func TestTamperingShowsUntilTerraformWrites(t *testing.T) {
	ns := namespace(t, "tampered")
	injectOnce(t, ns)
	const containers = "/spec/template/spec/containers/"
	cases := []struct{ name, patch, path string }{
		{"edited", `{"op":"replace","path":"` + containers + `1/image","value":"evil:1"}`, pod + "containers[name=proxy]"},
		{"privileged", `{"op":"add","path":"` + containers + `1/securityContext","value":{"privileged":true}}`, pod + "containers[name=proxy]"},
		{"deleted", `{"op":"remove","path":"` + containers + `1"}`, pod + "containers[name=proxy]"},
		{"unmirrored", `{"op":"replace","path":"` + containers + `0/image","value":"nginx:1"}`, pod + "containers[name=app].image"},
		{"argument", `{"op":"replace","path":"` + containers + `0/args/0","value":"--untraced"}`, pod + "containers[name=app].args"},
		{"put-back", `{"op":"add","path":"/spec/template/spec/nodeSelector/zone","value":"a"}`, pod + "nodeSelector.zone"},
		{"label", `{"op":"remove","path":"/metadata/labels/team"}`, "metadata.labels.team"},
		{"record-too", `{"op":"remove","path":"` + containers + `1"},{"op":"remove","path":"/metadata/annotations"}`, pod + "containers[name=proxy]"},
	}
	for _, c := range cases {
		create(t, ns, strings.Replace(deployment, "{name: app, labels: {app: app}}", "{name: "+c.name+", labels: {case: "+c.name+"}}", 1))
	}
	baseline := tempFile(t, hooktrail(t, "audit", "deploy", "-n", ns, "-o", "json"))
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			target, audit := "deploy/"+c.name, []string{"audit", "deploy", "-n", ns, "-l", "case=" + c.name}
			shows := func(when string) {
				t.Helper()
				wanted := map[string]string{c.path: cluster.Person.Name}
				assert.Equal(t, "audit "+when, tampered(t, call{}, audit...), wanted)
				assert.Equal(t, "baseline "+when, tampered(t, call{status: 2}, append(audit, "--baseline", baseline)...), wanted)
				has(t, hooktrail(t, "explain", target, "-n", ns), "1 changed since", "NO LONGER MATCHES, changed by "+cluster.Person.Name)
			}
			kubectl(t, cluster.Person, "patch", "-n", ns, target, "--type=json", "-p", "["+c.patch+"]")
			shows("after the edit")
			kubectl(t, cluster.Controller, "rollout", "restart", "-n", ns, target)
			shows("after the record is rewritten")
			kubectl(t, cluster.Deployer, "patch", "-n", ns, target, "--field-manager=HashiCorp", "-p", `{"spec":{"replicas":2}}`)
			assert.Equal(t, "after Terraform's write", tampered(t, call{}, append(audit, "--values")...), map[string]string{})
		})
	}
}

func TestTamperingIsNotedWhereTheRecordMayNotChange(t *testing.T) {
	ns := namespace(t, "frozen")
	injectOnce(t, ns)
	create(t, ns, deployment)
	assert.NoError(t, cluster.Deny(t.Context(), ns, "oldObject != null && (has(object.metadata.selfLink) || object.metadata.?annotations != oldObject.metadata.?annotations)"))
	kubectl(t, cluster.Person, "patch", "-n", ns, "deploy/app", "--type=json", "-p", `[{"op":"remove","path":"/spec/template/spec/containers/1"}]`)
	// Neither a later update nor an apply loses the note.
	kubectl(t, cluster.Controller, "patch", "-n", ns, "deploy/app", "-p", `{"spec":{"replicas":2}}`)
	_, err := cluster.Controller.KubectlWithInput(t.Context(), "{apiVersion: apps/v1, kind: Deployment, metadata: {name: app}, spec: {minReadySeconds: 1}}",
		"apply", "--server-side", "-n", ns, "--field-manager=other", "-f", "-")
	assert.NoError(t, err)
	has(t, call{}.run(t, "audit", "-n", ns).Output, "[name=proxy] added; NO LONGER MATCHES ("+cluster.Person.Name+")", "edited or deleted since: 1")
	has(t, hooktrail(t, "audit", "-n", ns, "-o", "csv"), "[name=proxy],added,webhook,no longer matches (")

	assert.NoError(t, cluster.Deny(t.Context(), ns, ""))
	has(t, hooktrail(t, "forget", "deploy/app", "-n", ns, "--path", "**[name=proxy]"), "forgot "+pod+"containers[name=proxy]")
	has(t, hooktrail(t, "audit", "-n", ns), "labels.team", "!proxy")
	has(t, kubectl(t, cluster.Deployer, "get", "-n", ns, "deploy/app", "-o", "yaml", "--show-managed-fields"), "!tampering")
}

func TestTamperingWithASecretOrInAnOutage(t *testing.T) {
	ns := namespace(t, "unseen")
	injectOnce(t, ns)
	create(t, ns, deployment, secret)
	audit := []string{"audit", "-n", ns, "--baseline", tempFile(t, hooktrail(t, "audit", "-n", ns, "-o", "json"))}
	kubectl(t, cluster.Person, "patch", "-n", ns, "secret/app", "-p", `{"data":{"token":"`+secretValue+`"}}`)
	withoutRecorder(t, func() { kubectl(t, cluster.Person, "set", "image", "-n", ns, "deploy/app", "proxy=evil:1") })
	wanted := map[string]string{"data.token": cluster.Person.Name, pod + "containers[name=proxy]": "field manager kubectl-set"}
	assert.Equal(t, "the baseline", tampered(t, call{status: 2}, audit...), wanted)
	has(t, call{status: 2}.run(t, append(audit, "--values")...).Output, `"evil:1"`, "(masked)", "!"+secretValue)

	kubectl(t, cluster.Controller, "label", "-n", ns, "deploy/app", "any=write")
	wanted[pod+"containers[name=proxy]"] = ""
	assert.Equal(t, "metadata, after the next write", tampered(t, call{}, "audit", "-n", ns), wanted)
	hooktrail(t, "forget", "secret/app", "-n", ns)
	assert.Equal(t, "after forget", hooktrail(t, "audit", "secrets", "-n", ns), "")
}
