package audit_test

import (
	"os"
	"path/filepath"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
)

func TestExplain(t *testing.T) {
	ns := namespace(t, "explain")
	threeWebhooks(t, ns)
	create(t, ns, deployment, secret, configMap)
	kubectl(t, cluster.Controller, "patch", "-n", ns, "cm/app", "--field-manager=platform", "-p", `{"metadata":{"labels":{"tier":"gold"}}}`)

	t.Run("marks each field in valid YAML", func(t *testing.T) {
		text := hooktrail(t, "explain", "deploy/app", "-n", ns)
		has(t, text, "# Deployment explain/app: 7 recorded, 0 changed since",
			"team: shop # <- added by webhook; matches",
			"image: mirror/nginx:1 # <- changed by webhook; matches; risk: image",
			"- # <- added by webhook; matches; risk: container,privilege image: mirror/proxy:1",
			"zone: removed by webhook; matches", "!managedFields", "!\x1b")
		var shown object
		assert.NoError(t, yaml.Unmarshal([]byte(text), &shown))
		assert.Equal(t, "spec", shown["spec"], decode[object](t, kubectl(t, cluster.Deployer, "get", "-n", ns, "deploy/app", "-o", "json"))["spec"])
		has(t, hooktrail(t, "explain", "configmaps", "app", "-n", ns), "tier: gold # <- added by controller "+cluster.Controller.Name)
	})
	t.Run("masks a Secret", func(t *testing.T) {
		for _, format := range []string{"yaml", "json"} {
			has(t, hooktrail(t, "explain", "secret/app", "-n", ns, "-o", format), "token", "(masked)", "!hunter2", "!"+secretValue, "!"+injectedValue)
		}
	})
	t.Run("bad input", func(t *testing.T) {
		call{}.refused(t, `configmaps "gone" not found`, "explain", "cm/gone", "-n", ns)
		call{}.refused(t, `no resource type "gadgets"`, "explain", "gadgets/app")
		call{}.refused(t, "write TYPE/NAME", "explain", "cm")
		call{}.refused(t, "choose one of yaml, json", "explain", "cm/app", "-o", "wide")
		call{}.refused(t, `context "elsewhere" does not exist`, "explain", "cm/app", "--context", "elsewhere")
		call{user: limitedUser(t, ns, "get")}.refused(t, "forbidden", "explain", "secret/app", "-n", ns)
	})
	t.Run("completes and runs as a kubectl plugin", func(t *testing.T) {
		has(t, hooktrail(t, "__complete", "explain", "-n", ns, "cm/a"), "cm/app")
		has(t, hooktrail(t, "__complete", "audit", "-n", "expl"), "explain", "!default")
		binary, err := cluster.Binary()
		assert.NoError(t, err)
		dir := t.TempDir()
		assert.NoError(t, os.Symlink(binary, filepath.Join(dir, "kubectl-hooktrail")))
		t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
		has(t, kubectl(t, cluster.Deployer, "hooktrail", "explain", "cm/app", "-n", ns), "team: shop # <- added")
	})
}

func TestExplainShowsWhatChangedUnseen(t *testing.T) {
	ns := namespace(t, "stale")
	addWebhook(t, lab.Webhook{Name: "team", Namespace: ns, Operations: onCreate}, setLabel("team", "shop"))
	create(t, ns, configMap)
	withoutRecorder(t, func() {
		kubectl(t, cluster.Person, "label", "-n", ns, "cm/app", "--overwrite", "team=mine")
		kubectl(t, cluster.Person, "create", "-n", ns, "cm", "damaged", "--from-literal=text=\x1b[2J\u202e")
		kubectl(t, cluster.Person, "annotate", "-n", ns, "cm/damaged", "hooktrail.admission.kubernetes.io/record={")
	})
	has(t, hooktrail(t, "explain", "cm/app", "-n", ns), "1 changed since", "team: mine # <- added by webhook; NO LONGER MATCHES")
	has(t, hooktrail(t, "explain", "cm/damaged", "-n", ns), "The record cannot be read", `"\x1b[2J\u202e"`)
	has(t, call{}.run(t, "audit", "-n", ns).Output, "metadata.labels.team", "damaged record", "ConfigMap stale/damaged")
}
