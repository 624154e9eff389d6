//go:build linux

package production

import (
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/record"
)

const calls = "hooktrail_requests_total"

func TestAWriteThatChangesNothingStaysOne(t *testing.T) {
	install(t, patient)
	namespace := namespaceWith(t, "unchanged", inject)
	typed, byHand, applier := terraform(t, namespace, configMaps), person(t, namespace, configMaps), terraform(t, namespace, widgets)
	apply := func(objectName string, mark record.Mark, annotations map[string]string) func() *object {
		widget := newObject("example.com/v1", "Widget", objectName, fields{"spec": fields{"size": int64(1<<53 + 1)}})
		widget.SetSelfLink(string(mark))
		widget.SetAnnotations(annotations)
		return func() *object {
			return try(applier.Apply(t.Context(), objectName, widget, metav1.ApplyOptions{FieldManager: "Terraform"})).or(t)
		}
	}
	stored := typed.create(t, configMap("app"))
	writes := map[string]func() *object{
		"an update":              func() *object { return try(typed.Update(t.Context(), stored, metav1.UpdateOptions{})).or(t) },
		"a person's empty patch": func() *object { return byHand.edit(t, "app", fields{}) },
		"a plain apply":          apply("plain", "", nil),
		"the relay's apply":      apply("relay", record.MarkRelay, nil),
		"one with annotations":   apply("annotated", record.MarkRelay, map[string]string{"a": "b"}),
	}
	versions := map[string]string{"an update": stored.GetResourceVersion()}
	for what, write := range writes {
		first := write()
		assert.Contains(t, "the record of "+what, entriesOf(first), labelEntry)
		if versions[what] == "" {
			versions[what] = first.GetResourceVersion()
		}
	}
	// The times in managedFields count whole seconds.
	time.Sleep(time.Second)
	for what, write := range writes {
		assert.Equal(t, "the resourceVersion after "+what, write().GetResourceVersion(), versions[what])
	}
}

func TestADryRunHasNoEffect(t *testing.T) {
	r := install(t, patient)
	w := terraform(t, namespaceWith(t, "dry-run", inject), configMaps)
	dryRun := []string{metav1.DryRunAll}
	preview := try(w.Create(t.Context(), configMap("app"), metav1.CreateOptions{DryRun: dryRun})).or(t)
	assert.Equal(t, "selfLink", preview.GetSelfLink(), "")
	_, err := w.Get(t.Context(), "app", metav1.GetOptions{})
	assert.Equal(t, "not found", apierrors.IsNotFound(err), true)
	assert.Equal(t, "entries counted", r.metric("hooktrail_entries_total"), 0)

	stored := w.create(t, configMap("app"))
	assert.Equal(t, "the dry run's record", record.Text(preview.Object), record.Text(stored.Object))
	changed := stored.DeepCopy()
	changed.Object["data"] = fields{"image": "app:2"}
	try(w.Update(t.Context(), changed, metav1.UpdateOptions{DryRun: dryRun})).or(t)
	assert.Equal(t, "resourceVersion", try(w.Get(t.Context(), "app", metav1.GetOptions{})).or(t).GetResourceVersion(), stored.GetResourceVersion())
	assert.Equal(t, "entries counted", r.metric("hooktrail_entries_total"), 2)
}

func TestOnlyTerraformsObjectsCauseCalls(t *testing.T) {
	const oddManager = `tf"'] || true || ['\ <é>`
	r := install(t, patient, `--set-json=policy.managers=["HashiCorp", "tf\"'] || true || ['\\ <é>"]`,
		`--set-json=webhook.objectSelector={"matchExpressions": [{"key": "skip", "operator": "DoesNotExist"}]}`)
	namespace := namespaceWith(t, "calls", inject)
	owner, other := terraform(t, namespace, configMaps), person(t, namespace, configMaps)
	terraform(t, namespace, services).create(t, newObject("v1", "Service", "app", fields{"spec": fields{"type": "LoadBalancer", "ports": []any{fields{"port": 80}}}}))
	status := person(t, namespace, services)
	copied := newObject("v1", "Secret", "copy", annotation(record.Annotation, record.Text(owner.create(t, configMap("app")).Object)))
	skipped := configMap("skipped")
	skipped.SetLabels(map[string]string{"skip": "yes"})
	for _, c := range []struct {
		what  string
		calls int
		write func()
	}{
		{"somebody else's object", 0, func() { other.create(t, configMap("other")); other.edit(t, "other", data("a", "b")) }},
		{"a record copied to another kind", 0, func() { person(t, namespace, secrets).create(t, copied) }},
		{"kube-system", 0, func() { terraform(t, "kube-system", configMaps).create(t, configMap("app")) }},
		{"the recorder's namespace", 0, func() { terraform(t, name, configMaps).create(t, configMap("app")) }},
		{"an object that is not selected", 0, func() { owner.create(t, skipped) }},
		{"a status alone", 0, func() {
			status.edit(t, "app", fields{"status": fields{"loadBalancer": fields{"ingress": []any{fields{"ip": "127.0.0.1"}}}}}, "status")
		}},
		{"a label through status", 2, func() { status.edit(t, "app", label("a", "b"), "status") }},
		{"a person's edit", 2, func() { other.edit(t, "app", data("a", "b")) }},
		{"a manager with an odd name", 2, func() {
			try(other.Create(t.Context(), configMap("odd"), metav1.CreateOptions{FieldManager: oddManager})).or(t)
		}},
	} {
		before := r.metric(calls)
		c.write()
		assert.Equal(t, "calls for "+c.what, r.metric(calls)-before, c.calls)
	}
}

func TestObservingStoresNothing(t *testing.T) {
	r := installChart(t, patient, "--set=observeOnly=true")
	r.startPods()
	stored := terraform(t, namespaceWith(t, "observe", inject), configMaps).create(t, configMap("app"))
	assert.Equal(t, "annotations", len(stored.GetAnnotations()), 0)
	assert.Equal(t, "entries counted", r.metric("hooktrail_entries_total"), 2)
}
