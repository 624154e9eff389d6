//go:build linux

package production

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/record"
)

const forgedPath = "metadata.labels.mine"

// forgery is a patch that adds a label, with a record that blames a webhook for it.
func forgery(t *testing.T, o *object, selfLink string) fields {
	t.Helper()
	text := try(record.Encode(record.Record{Object: record.SubjectOf(o.Object), Entries: []record.Entry{{
		Path: record.FieldPath("metadata", "labels", "mine"), Op: record.Added, By: record.Webhook, Evidence: record.Observed,
		Digest: record.Sum("forged-label"),
	}}})).or(t)
	return fields{"metadata": fields{"selfLink": selfLink, "labels": fields{"mine": "forged-label"}, "annotations": fields{record.Annotation: text}}}
}

func TestAClientHidesNothingByWritingARecord(t *testing.T) {
	r := install(t, patient)
	namespace := namespaceWith(t, "forgery", inject)
	owner, forger := terraform(t, namespace, configMaps), person(t, namespace, configMaps)

	t.Run("with any mark", func(t *testing.T) {
		for i, selfLink := range []record.Mark{"", record.MarkRelay, record.MarkAdopt, record.MarkForget, "hooktrail/snapshot/1/AAAA"} {
			stored := owner.create(t, configMap("mark-"+string(rune('a'+i))))
			assert.Equal(t, "hidden under "+string(selfLink), hides(forger.edit(t, stored.GetName(), forgery(t, stored, string(selfLink))), forgedPath, nil), false)
		}
	})
	t.Run("on an object that is not Terraform's", func(t *testing.T) {
		stored := forger.create(t, configMap("foreign"))
		assert.Equal(t, "record", record.Text(forger.edit(t, "foreign", forgery(t, stored, "")).Object), "")
	})
	t.Run("with its kind escaped and no managedFields", func(t *testing.T) {
		patch := forgery(t, forger.create(t, configMap("escaped")), "")
		metadata := patch["metadata"].(fields)
		metadata["managedFields"] = []any{fields{}}
		metadata["annotations"] = fields{record.Annotation: strings.Replace(record.Text(patch), "ConfigMap", `\u0043onfigMap`, 1)}
		assert.Equal(t, "record", record.Text(forger.edit(t, "escaped", patch).Object), "")
	})
	t.Run("under Terraform's name, with the edit disowned", func(t *testing.T) {
		stored := owner.create(t, configMap("disowned"))
		for i, managedFields := range [][]any{{fields{}}, stored.Object["metadata"].(fields)["managedFields"].([]any), nil} {
			// With the relay's mark, the entries that the forgery lacks are dropped.
			for mark, entries := range map[record.Mark]string{"": injectedEntries, record.MarkRelay: ""} {
				stored := owner.create(t, configMap(fmt.Sprintf("disowned-%d-%d", i, len(mark))))
				patch := forgery(t, stored, string(mark))
				patch["metadata"].(fields)["managedFields"] = managedFields
				patch["data"] = fields{"setting": "edited"}
				text := try(json.Marshal(patch)).or(t)
				edited := try(forger.Patch(t.Context(), stored.GetName(), types.MergePatchType, text, metav1.PatchOptions{FieldManager: "HashiCorp"})).or(t)
				assert.Equal(t, "entries", entriesOf(edited), entries)
			}
		}
	})
	t.Run("by deleting, damaging or replaying it", func(t *testing.T) {
		first := record.Text(owner.create(t, configMap("replay")).Object)
		for _, text := range []any{nil, "junk", `{"version":99}`} {
			assert.Equal(t, "record", record.Text(forger.edit(t, "replay", annotation(record.Annotation, text)).Object), first)
		}
		owner.edit(t, "replay", data("image", "app:2"))
		rollback := annotation(record.Annotation, first)
		rollback["data"] = fields{"image": "mirror/app:1"}
		assert.Equal(t, "entries", entriesOf(forger.edit(t, "replay", rollback)), labelEntry)
	})
	t.Run("through a subresource", func(t *testing.T) {
		service := terraform(t, namespace, services).create(t, newObject("v1", "Service", "app", fields{"spec": fields{"clusterIP": "None"}}))
		own := try(terraform(t, "", namespaces).merge(t.Context(), namespace, label("by", "terraform"))).or(t)
		for subresource, c := range map[string]struct {
			writer *writer
			stored *object
		}{"status": {person(t, namespace, services), service}, "finalize": {person(t, "", namespaces), own}} {
			patch := forgery(t, c.stored, "")["metadata"].(fields)
			c.stored.SetLabels(map[string]string{"mine": "forged-label", "injected": "platform"})
			c.stored.SetAnnotations(map[string]string{record.Annotation: patch["annotations"].(fields)[record.Annotation].(string)})
			stored := try(c.writer.Update(t.Context(), c.stored, metav1.UpdateOptions{}, subresource)).or(t)
			assert.Equal(t, "the label sent to "+subresource, stored.GetLabels()["mine"], "forged-label")
			assert.Equal(t, "hidden through "+subresource, hides(stored, forgedPath, nil), false)
		}
	})
	t.Run("in a plan", func(t *testing.T) {
		workspace := applied(t, namespace)
		forger.edit(t, "typed", forgery(t, try(owner.Get(t.Context(), "typed", metav1.GetOptions{})).or(t), ""))
		wantPlanShows(t, workspace, "forged-label")
	})
	t.Run("while no replica answers", func(t *testing.T) {
		stored := owner.create(t, configMap("unseen"))
		r.killPods(2)
		patch := forgery(t, stored, "")
		forged := forger.edit(t, "unseen", patch)
		assert.Equal(t, "the stored record", record.Text(forged.Object), record.Text(patch))
		assert.Equal(t, "hidden", hides(forged, forgedPath, nil), false)
	})
}

func TestAReplayedSnapshotHidesNothing(t *testing.T) {
	r := install(t, patient)
	var captured atomic.Value
	namespace := namespaceWith(t, "replay", func(o *object, request *admissionv1.AdmissionRequest) error {
		captured.Store(o.GetSelfLink())
		return inject(o, request)
	})
	terraform(t, namespace, configMaps).create(t, configMap("app"))
	forger := person(t, namespace, configMaps)
	// Compared with a snapshot from before it, an edit would look like a webhook's.
	replay := func(key string) {
		t.Helper()
		patch := data(key, "by-hand")
		patch["metadata"] = fields{"selfLink": captured.Load()}
		assert.Contains(t, "the captured selfLink", captured.Load().(string), "hooktrail/snapshot/")
		assert.Equal(t, "entries", entriesOf(forger.edit(t, "app", patch)), injectedEntries)
	}
	forger.edit(t, "app", fields{})
	replay("overwritten")

	// Only when the first call fails does a client's selfLink reach the second.
	forger.edit(t, "app", data("setting", "b"))
	assert.NoError(t, cluster.RemoveWebhook(t.Context(), snapshotConfiguration))
	replay("unreadable")
	assert.Equal(t, "unreadable snapshots", r.metric(`hooktrail_snapshots_lost_total{reason="unreadable"}`), 1)
}

func TestWebhooksOutsideOursCauseADiffAtWorst(t *testing.T) {
	install(t, patient)
	namespace := namespaceWith(t, "order", inject)
	var round atomic.Int32
	addWebhook(t, lab.Webhook{Name: "0-0-early", Namespace: namespace, Edit: func(o *object, _ *admissionv1.AdmissionRequest) error {
		o.Object["data"].(fields)["setting"] = "early"
		return nil
	}})
	// This one has the last word in both rounds.
	addWebhook(t, lab.Webhook{
		Name: "zzzzz-late", Namespace: namespace, Reinvocation: registrationv1.IfNeededReinvocationPolicy,
		Edit: func(o *object, _ *admissionv1.AdmissionRequest) error {
			if values := o.Object["data"].(fields); o.GetResourceVersion() == "" {
				values["steady"], values["restless"] = "late", strings.Repeat("x", int(round.Add(1)))
			}
			return nil
		},
	})
	stored := terraform(t, namespace, configMaps).create(t, configMap("app"))
	assert.Equal(t, "rounds", round.Load(), 2)
	assert.Equal(t, "entries", entriesOf(stored), "added data.steady, "+injectedEntries)
	stored = person(t, namespace, configMaps).edit(t, "app", fields{"data": fields{"steady": "by-hand", "restless": "by-hand", "new": "by-hand"}})
	assert.Equal(t, "entries after an edit", entriesOf(stored), injectedEntries)
}
