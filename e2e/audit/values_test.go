package audit_test

import (
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
)

func TestValues(t *testing.T) {
	ns := namespace(t, "values")
	injectOnce(t, ns)
	addWebhook(t, lab.Webhook{Name: "disk", Namespace: ns, Resources: []string{"deployments"}}, func(o *unstructured.Unstructured) {
		set(o, "nvme", "spec", "template", "spec", "nodeSelector", "disk")
		set(o, int64(3), "spec", "replicas")
	})
	create(t, ns, deployment, secret)

	has(t, hooktrail(t, "audit", "-n", ns), "args[#", "!--traced", "!mirror.example", "!VALUE")
	has(t, hooktrail(t, "audit", "-n", ns, "--values"), "RISK REPLACED VALUE",
		`args["--traced"] added webhook command - "--traced"`,
		`.image changed webhook image "nginx:1" "mirror.example/nginx:1"`,
		`"image":"proxy:1"`, "spec.replicas changed webhook - 1 3", `disk changed webhook - - "nvme"`, `data.token added webhook - - "(masked)"`)

	// Nothing in the object gives these two away.
	log := tempFile(t, auditLog(t))
	has(t, hooktrail(t, "audit", "-n", ns, "--values", "--audit-log", log), `values-disk.example.com - "ssd" "nvme"`, `values-once.example.com - "a" -`)
	has(t, hooktrail(t, "explain", "deploy/app", "-n", ns, "--audit-log", log), `disk: nvme # <- changed by webhook values-disk/values-disk.example.com; matches; was "ssd"`, `was "a"`)
	has(t, hooktrail(t, "explain", "deploy/app", "-n", ns), `risk: image; was "nginx:1"`)
	for _, format := range []string{"table", "json", "csv", "html"} {
		output := call{}.run(t, "audit", "-n", ns, "--values", "--trace", "--audit-log", log, "-o", format).Output
		has(t, output, "(masked)", "mirror.example/nginx:1", "!"+injectedValue, "!injected-key", "!"+secretValue, "!hunter2")
	}
}

func TestNoRecordSaysWhy(t *testing.T) {
	ns := namespace(t, "why")
	why := func(c call, namespace, name string) string {
		return c.run(t, "explain", "cm/"+name, "-n", namespace).Stdout
	}
	withoutRecorder(t, func() {
		kubectl(t, cluster.Deployer, "create", "cm", "older", "-n", ns, "--field-manager=HashiCorp", "--from-literal=a=b")
		has(t, why(call{}, ns, "older"), "No record: the recorder is not installed.")
		has(t, call{}.run(t, "audit", "-n", ns).Stderr, "No recorded fields in namespace why: the recorder is not installed.")
		waitForTheNextSecond()
	})
	has(t, why(call{}, ns, "older"), "before the recorder was installed")
	has(t, why(call{user: limitedUser(t, ns, "get")}, ns, "older"), "takes the right to list")

	create(t, ns, configMap)
	has(t, why(call{}, ns, "app"), "nothing was injected")
	kubectl(t, cluster.Person, "create", "cm", "by-hand", "-n", ns)
	has(t, why(call{}, ns, "by-hand"), "none of Terraform's field managers")
	create(t, "kube-system", configMap)
	has(t, why(call{}, "kube-system", "app"), "leaves the namespace kube-system out")
	_, err := cluster.Deployer.KubectlWithInput(t.Context(), "{apiVersion: v1, kind: ConfigMap, metadata: {name: annotated, annotations: {a: b}}}",
		"apply", "--server-side", "--field-manager=Terraform", "-n", ns, "-f", "-")
	assert.NoError(t, err)
	has(t, why(call{}, ns, "annotated"), "a manifest with annotations")
}

// waitForTheNextSecond sets two writes apart for managedFields, whose times are whole seconds.
func waitForTheNextSecond() {
	time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second)))
}
