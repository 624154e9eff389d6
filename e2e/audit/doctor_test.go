package audit_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
)

const snapshotConfiguration, recordConfiguration = "0-hooktrail-snapshot", "zzzz-hooktrail-record"

// breakConfiguration patches one of the recorder's configurations until the subtest ends.
func breakConfiguration(t *testing.T, name, path, value string) {
	t.Helper()
	get := func() object {
		return decode[object](t, kubectl(t, cluster.Deployer, "get", "mutatingwebhookconfiguration", name, "-o", "json"))
	}
	original := get()
	kubectl(t, cluster.Deployer, "patch", "mutatingwebhookconfiguration", name, "--type=json", "-p", fmt.Sprintf(`[{"op":"add","path":%q,"value":%s}]`, path, value))
	assert.NoError(t, cluster.SyncWebhooks(t.Context()))
	t.Cleanup(func() {
		ctx := context.WithoutCancel(t.Context())
		delete(original["metadata"].(object), "resourceVersion")
		_, err := cluster.Deployer.KubectlWithInput(ctx, encode(t, original), "replace", "-f", "-")
		assert.NoError(t, err)
		assert.NoError(t, cluster.SyncWebhooks(ctx))
	})
}

func TestDoctor(t *testing.T) {
	ns := namespace(t, "doctor")
	create(t, ns, configMap)
	kubectl(t, cluster.Controller, "patch", "-n", ns, "cm/app", "--field-manager=platform", "-p", `{"metadata":{"labels":{"known":"yes"}}}`)
	kubectl(t, cluster.Person, "label", "-n", ns, "cm/app", "by=hand")
	examine := func(t *testing.T, status int) string { return call{status: status}.run(t, "doctor", "-n", ns).Stdout }

	has(t, examine(t, 0), "ok registration", "ok order", "ok certificate", "ok reachable", "ok recording", "ok reinvocation", "ok validators", "ok controllers", "ok records", "!->")
	has(t, hooktrail(t, "doctor", "-n", ns, "-o", "json"), `"check": "recording", "status": "ok"`)
	has(t, call{status: 1}.run(t, "doctor", "-n", "kube-system").Stdout, "did not answer a dry run in namespace kube-system", "pass another with -n")

	t.Run("order", func(t *testing.T) {
		addWebhook(t, lab.Webhook{Name: "0", Namespace: "0"}, setLabel("a", "b"))
		addWebhook(t, lab.Webhook{Name: "z", Namespace: "zzzzz"}, setLabel("a", "b"))
		has(t, examine(t, 1), "failed order 0-0 runs before", "failed order zzzzz-z runs after", "-> Rename")
	})
	t.Run("no CA bundle", func(t *testing.T) {
		breakConfiguration(t, snapshotConfiguration, "/webhooks/0/clientConfig/caBundle", `""`)
		has(t, examine(t, 1), "has no usable CA bundle", "failed reachable The snapshot hook did not answer")
	})
	t.Run("fails closed", func(t *testing.T) {
		breakConfiguration(t, recordConfiguration, "/webhooks/0/failurePolicy", `"Fail"`)
		has(t, examine(t, 1), "fails closed")
	})
	t.Run("cert-manager", func(t *testing.T) {
		breakConfiguration(t, recordConfiguration, "/metadata/annotations/cert-manager.io~1inject-ca-from", `"doctor/serving"`)
		has(t, examine(t, 1), "cert-manager, which is not installed")
		create(t, ns, certificateDefinition)
		assert.NoError(t, lab.WaitFor(t.Context(), "the Certificate kind", func(context.Context) error {
			if output := examine(t, 1); !strings.Contains(output, "doctor/serving is missing") {
				return fmt.Errorf("doctor said %s", output)
			}
			return nil
		}))
		withStatus := func(ready string, left time.Duration) {
			manifest := fmt.Sprintf(`{apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: serving},
				status: {notAfter: %q, conditions: [{type: Ready, status: %q, message: no such issuer}]}}`, time.Now().Add(left).Format(time.RFC3339), ready)
			assert.NoError(t, lab.WaitFor(t.Context(), "the Certificate", func(ctx context.Context) error {
				_, err := cluster.Deployer.KubectlWithInput(ctx, "# YAML\n"+manifest, "apply", "-n", ns, "--server-side", "-f", "-")
				return err
			}))
		}
		withStatus("False", 0)
		has(t, examine(t, 1), "is not ready: no such issuer", "kubectl describe certificate -n doctor serving")
		withStatus("True", 24*time.Hour)
		has(t, examine(t, 0), "warning certificate Certificate doctor/serving expires on")
		withStatus("True", 60*24*time.Hour)
		has(t, examine(t, 0), "ok certificate Certificate doctor/serving is ready")
	})
	t.Run("rules", func(t *testing.T) {
		breakConfiguration(t, recordConfiguration, "/metadata/annotations/hooktrail.admission.kubernetes.io~1policy", encode(t,
			`{"controllers":[{"name":"ca","users":["u"],"paths":["webhooks[*].clientConfig"]},{"name":"all","users":["system:serviceaccount:kube-system:*"]}]}`))
		has(t, examine(t, 0), `Rule "ca" cannot reach webhook configurations`, `Rule "all" trusts every account`)
	})
	t.Run("a controller without a rule", func(t *testing.T) {
		kubectl(t, cluster.Pipeline, "patch", "-n", ns, "cm/app", "--field-manager=backup-operator", "-p", `{"metadata":{"labels":{"backup":"daily"}}}`)
		has(t, examine(t, 0), `"backup-operator" has unrecorded keys on 1`, "metadata.labels.backup", "policy.extraControllers", "!platform", "!kubectl")
	})
}

func TestDoctorCountsInjectionsWithoutARecord(t *testing.T) {
	ns := namespace(t, "unrecorded")
	addWebhook(t, lab.Webhook{Name: "team", Namespace: ns, Operations: onCreate}, func(o *unstructured.Unstructured) {
		switch o.GetLabels()["app"] {
		case "app":
			setLabel("team", "shop")(o)
		case "stamped":
			setLabel("uid", rand.String(8))(o)
		}
	})
	named := func(name, app string) string {
		return fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, labels: {app: %s}}}", name, app)
	}
	examine := func(args ...string) string { return hooktrail(t, append([]string{"doctor", "-n", ns}, args...)...) }
	withoutRecorder(t, func() { create(t, ns, configMap, deployment, named("stamped", "stamped"), named("untouched", "other")) })
	create(t, ns, named("recorded", "app"))
	kubectl(t, cluster.Person, "label", "-n", ns, "cm/untouched", "by=hand")

	has(t, examine(), "warning records Terraform's objects with injections and no record: at least 3, such as ConfigMap unrecorded/app.",
		"Rewritten values", "hooktrail adopt --all", "!could not be checked", "!Only the first")
	has(t, examine("-l", "app=other"), "ok records Terraform's objects without a record in namespace unrecorded (app=other): 1, and none has")
	hooktrail(t, "adopt", "-n", ns, "-l", "app=app", "--yes")
	has(t, examine("-l", "app=app"), "ok records No object of Terraform's")

	t.Run("no copy can exist", func(t *testing.T) {
		create(t, ns, named("fixed", "fixed"))
		deny := func(o *unstructured.Unstructured, _ *admissionv1.AdmissionRequest) error {
			if o.GetLabels()["app"] == "fixed" {
				return errors.New("there may be only one")
			}
			return nil
		}
		assert.NoError(t, cluster.AddWebhook(t.Context(), lab.Webhook{Name: "only-one", Namespace: ns, Resources: []string{"configmaps"}, Edit: deny}))
		defer func() { assert.NoError(t, cluster.RemoveWebhook(t.Context(), "only-one")) }()
		has(t, examine("-l", "app=fixed"), "could not be checked for injections: 1, such as ConfigMap unrecorded/fixed", "only-one.example.com", "!may be only one", "!ok records")
	})
	t.Run("too many to try", func(t *testing.T) {
		many := make([]string, 101)
		for i := range many {
			many[i] = named(fmt.Sprint("many-", i), "many")
		}
		create(t, ns, many...)
		has(t, examine("-l", "app=many"), "Only the first 100 of Terraform's 101 objects", "!ok records")
	})
}

const certificateDefinition = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: certificates.cert-manager.io}
spec:
  group: cert-manager.io
  scope: Namespaced
  names: {kind: Certificate, plural: certificates}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
`
