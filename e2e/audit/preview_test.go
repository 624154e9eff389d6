package audit_test

import (
	"errors"
	"os"
	"strings"
	"sync"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/internal/audit"
)

func probes(t *testing.T) []string {
	t.Helper()
	return strings.Fields(kubectl(t, cluster.Deployer, "get", "mutatingwebhookconfigurations", "-o", "name", "-l", "hooktrail.admission.kubernetes.io/hook=probe"))
}

func TestPreview(t *testing.T) {
	ns := namespace(t, "preview")
	threeWebhooks(t, ns)
	addWebhook(t, lab.Webhook{Name: "services", Namespace: ns, Resources: []string{"services"}}, setLabel("a", "b"))

	t.Run("shows before and after, and stores nothing", func(t *testing.T) {
		file := "\ufeff" + strings.ReplaceAll("# shop\n---"+deployment+"---\n---"+secret, "\n", "\r\n")
		has(t, hooktrail(t, "preview", "-n", ns, "-f", tempFile(t, file)), "Deployment preview/app (create):",
			`[name=app].image: changed by webhook; risk: image - "nginx:1" + "mirror/nginx:1"`, `zone: removed by webhook - "a"`,
			"Candidates", "preview-a-0/preview-a-0.example.com", "!preview-services", "!hooktrail", "!dnsPolicy",
			`data.token: added by webhook + "(masked)"`, "!"+injectedValue, "!"+secretValue)
		assert.Equal(t, "stored", kubectl(t, cluster.Deployer, "get", "-n", ns, "deploy,secret", "-o", "name"), "")
	})
	t.Run("traces each field to its webhook", func(t *testing.T) {
		output := call{input: deployment}.run(t, "preview", "-n", ns, "-f", "-", "--trace", "-o", "json").Stdout
		results := decode[struct {
			Objects []struct{ Changes []audit.Field }
		}](t, output)
		assert.Equal(t, "sources", sources(results.Objects[0].Changes), culprits(ns))
		assert.Equal(t, "probes left", probes(t), []string{})
	})
	t.Run("an update", func(t *testing.T) {
		create(t, ns, deployment)
		exported := kubectl(t, cluster.Deployer, "get", "-n", ns, "deploy", "-o", "yaml")
		has(t, call{input: strings.Replace(exported, "mirror/nginx:1", "nginx:2", 1)}.run(t, "preview", "-f", "-", "--trace").Stdout,
			"(update):", `changed by webhook preview-c/preview-c.example.com; risk: image - "nginx:2" + "mirror/nginx:2"`, "that would stay: 5")
	})
	t.Run("built-in admission", func(t *testing.T) {
		kubectl(t, cluster.Deployer, "create", "serviceaccount", "default", "-n", ns)
		manifest := "{apiVersion: v1, kind: Pod, metadata: {name: app}, spec: {containers: [{name: app, image: nginx}]}}"
		has(t, call{input: manifest}.run(t, "preview", "-n", ns, "-f", "-").Stdout, "spec.volumes[name=kube-api-access-", "added by a built-in plugin")
	})
	t.Run("with few rights", func(t *testing.T) {
		limited := call{user: limitedUser(t, ns, "get", "create", "patch"), input: configMap}
		has(t, limited.run(t, "preview", "-n", ns, "-f", "-").Stdout, "labels.team: added", "No candidates are listed")
		limited.refused(t, "forbidden", "preview", "-n", ns, "-f", "-", "--trace")
	})
	t.Run("bad input", func(t *testing.T) {
		for input, complaint := range map[string]string{
			"":                             "holds no objects",
			configMap + "---\nkind: [":     "document 2",
			"kind: ConfigMap":              "needs apiVersion and kind",
			"{apiVersion: v1, kind: Pod}":  "no metadata.name",
			configMap + "spec: {typo: 1}":  "not declared in schema; at spec",
			secret + "stringData: {a: 17}": "expected string; at stringData.a",
		} {
			call{input: input}.refused(t, complaint, "preview", "-n", ns, "-f", "-")
		}
		has(t, call{input: "{apiVersion: v1, kind: Gadget, metadata: {name: a}}\n---" + configMap, status: 1}.run(t, "preview", "-n", ns, "-f", "-").Output,
			`no kind "Gadget"`, "labels.team: added")
	})
}

func TestAnInterruptedTraceRemovesItsProbes(t *testing.T) {
	ns := namespace(t, "interrupted")
	reached, release := make(chan struct{}), make(chan struct{})
	arrive := sync.OnceFunc(func() { close(reached) })
	assert.NoError(t, cluster.AddWebhook(t.Context(), lab.Webhook{
		Name: "interrupted", Namespace: ns, Resources: []string{"configmaps"},
		Edit: func(o *unstructured.Unstructured, request *admissionv1.AdmissionRequest) error {
			if *request.DryRun {
				arrive()
				<-release
			}
			setLabel("team", "shop")(o)
			return nil
		},
	}))
	defer func() { assert.NoError(t, cluster.RemoveWebhook(t.Context(), "interrupted")) }()
	defer close(release)

	cmd := call{input: configMap}.command(t, "preview", "-n", ns, "-f", "-", "--trace")
	assert.NoError(t, cmd.Start())
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	select {
	case <-reached:
	case err := <-ended:
		t.Fatal(errors.Join(errors.New("the trace ended before its dry run"), err))
	}
	assert.Equal(t, "probes during the trace", len(probes(t)), 2)
	create(t, ns, configMap)
	assert.Equal(t, "a real write meanwhile", recorded(t, "cm/app", "-n", ns), map[string]string{"metadata.labels.team": "webhook"})

	assert.NoError(t, cmd.Process.Signal(os.Interrupt))
	assert.Equal(t, "failed", <-ended != nil, true)
	assert.Equal(t, "probes left", probes(t), []string{})
}
