package audit_test

import (
	"context"
	"testing"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
)

func TestDoctorFindsWhatASecondCallChanges(t *testing.T) {
	const ifNeeded = registrationv1.IfNeededReinvocationPolicy
	ns := namespace(t, "twice")
	examine := func() string { return hooktrail(t, "doctor", "-n", ns) }
	addWebhook(t, lab.Webhook{Name: "careful", Namespace: ns, Resources: []string{"pods"}, Reinvocation: ifNeeded}, setLabel("a", "b"))
	has(t, examine(), "ok reinvocation")

	t.Run("a repeat", func(t *testing.T) {
		addWebhook(t, lab.Webhook{Name: "blind", Namespace: ns, Resources: []string{"deployments"}, Reinvocation: ifNeeded}, func(o *unstructured.Unstructured) {
			volumes, _ := podSpec(o)["volumes"].([]any)
			podSpec(o)["volumes"] = append(volumes, object{"name": "token", "emptyDir": object{}})
		})
		has(t, examine(), "warning reinvocation On a creation of a Deployment in namespace twice, a second call of webhook twice-blind.example.com (twice-blind)",
			"changes spec.template.spec.volumes", "takes the repeat out", "!careful")
		has(t, hooktrail(t, "preview", "-n", ns, "-f", tempFile(t, deployment)), "volumes[name=token]")
	})
	t.Run("anything else", func(t *testing.T) {
		addWebhook(t, lab.Webhook{Name: "counter", Namespace: ns, Resources: []string{"configmaps"}, Reinvocation: ifNeeded}, func(o *unstructured.Unstructured) {
			setLabel("calls", o.GetLabels()["calls"]+"i")(o)
		})
		has(t, examine(), "twice-counter", "changes metadata.labels.calls. That stays")
	})
	t.Run("a policy", func(t *testing.T) {
		assert.NoError(t, cluster.AddPolicy(t.Context(), lab.Policy{
			Name: "blind-policy", Namespace: ns, Resources: []string{"configmaps"}, Reinvocation: ifNeeded,
			Patch: `[JSONPatch{op: 'add', path: '/metadata/finalizers', value: object.metadata.?finalizers.orValue([]) + ['example.com/x']}]`,
		}))
		defer func() { assert.NoError(t, cluster.RemovePolicy(context.WithoutCancel(t.Context()), "blind-policy")) }()
		has(t, examine(), "a second call of policy blind-policy changes metadata.finalizers")

		// The API server applies a policy that has changed something twice, with or without the recorder.
		finalizers := func() string {
			output, err := cluster.Deployer.KubectlWithInput(t.Context(), configMap,
				"create", "-n", ns, "--dry-run=server", "--field-manager=HashiCorp", "-f", "-", "-o", "jsonpath={.metadata.finalizers}")
			assert.NoError(t, err)
			return output
		}
		with := finalizers()
		withoutRecorder(t, func() { assert.Equal(t, "finalizers with the recorder", with, finalizers()) })
	})
}
