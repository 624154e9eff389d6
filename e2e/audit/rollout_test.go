package audit_test

import (
	"strings"
	"sync/atomic"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
)

const onDeleteDaemonSet = `
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: app, labels: {app: app}}
spec:
  updateStrategy: {type: OnDelete}
  selector: {matchLabels: {app: app}}
  template:
    metadata: {labels: {app: app}}
    spec: {containers: [{name: app, image: "nginx:1"}]}
`

func TestRolloutsAreNamedBeforehand(t *testing.T) {
	ns := namespace(t, "rollout")
	var version atomic.Value
	version.Store("1")
	resources := []string{"deployments", "daemonsets", "configmaps"}
	addWebhook(t, lab.Webhook{Name: "team", Namespace: ns, Resources: resources, Operations: onCreate}, setLabel("team", "shop"))
	addWebhook(t, lab.Webhook{Name: "mesh", Namespace: ns, Resources: resources}, func(o *unstructured.Unstructured) {
		if o.GetKind() != "ConfigMap" && o.GetLabels()["app"] == "app" {
			set(o, version.Load(), "spec", "template", "metadata", "labels", "mesh")
		}
	})
	unmeshed := strings.Replace(deployment, "{name: app, labels: {app: app}}", "{name: unmeshed, labels: {app: unmeshed}}", 1)
	withoutRecorder(t, func() { create(t, ns, deployment, unmeshed, onDeleteDaemonSet, configMap) })

	mesh := func() string {
		return kubectl(t, cluster.Deployer, "get", "-n", ns, "deploy/app", "-o", "jsonpath={.spec.template.metadata.labels.mesh}")
	}
	namesTheOne := func(output string) {
		t.Helper()
		has(t, output, "Deployment rollout/app: would roll its pods, because admission changes spec.template.metadata.labels.mesh")
		assert.Equal(t, "workloads named in "+output, strings.Count(output, "would roll"), 1)
	}

	has(t, hooktrail(t, "adopt", "-n", ns, "--all", "--dry-run"), "metadata.labels.team - adopt", "!would roll")
	version.Store("2")
	namesTheOne(hooktrail(t, "adopt", "-n", ns, "--all", "--dry-run"))
	namesTheOne(call{input: "n\n", status: 1}.run(t, "adopt", "-n", ns, "--all").Stdout)
	assert.Equal(t, "the template before adopt", mesh(), "1")
	namesTheOne(hooktrail(t, "adopt", "-n", ns, "--all", "--yes"))
	assert.Equal(t, "the template after adopt", mesh(), "2")

	has(t, hooktrail(t, "forget", "-n", ns, "--all", "--dry-run"), "record removed (dry run)", "!would roll")
	version.Store("3")
	namesTheOne(hooktrail(t, "forget", "-n", ns, "--all", "--dry-run"))
	namesTheOne(hooktrail(t, "forget", "-n", ns, "--all", "--dry-run", "--path", "metadata.labels.team"))
	assert.Equal(t, "the template before forget", mesh(), "2")
	hooktrail(t, "forget", "-n", ns, "--all", "--yes")
	assert.Equal(t, "the template after forget", mesh(), "3")
}
