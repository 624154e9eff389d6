package kubernetes

import (
	"bytes"
	"reflect"
	"testing"

	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/internal/injection"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
	"github.com/hooktrail/hooktrail/record"
)

// The file has every field that its release wrote into state. It never changes.
func TestAReleasedNoteOpensWhole(t *testing.T) {
	n := noteIn(wire.Message(assert.ReadFile(t, "testdata/note-271a54a.json")))
	withLabels := func(labels map[string]any) map[string]any {
		return map[string]any{"apiVersion": "v1", "kind": "ConfigMap", "metadata": map[string]any{"labels": labels}}
	}
	applied := withLabels(map[string]any{"c": "sent"})
	e := injection.Resource{Memory: n.Memory, Applied: applied}.Explain(withLabels(map[string]any{"a": "remembered", "b": "recorded", "c": "rewritten"}))
	assert.Equal(t, "the object without its injections", e.Bare, applied)

	n.Entries = nil
	assert.Equal(t, "the rest", n, note{
		Memory: injection.Memory{
			Written: "uid-1", Configured: []string{"added metadata.labels.mine"}, Unset: []string{"added spec.paused"},
			Secrets: map[string]injection.Sighting{"added data.b": {Seal: "seal", Sum: record.Sum("b")}},
		},
		Mode: Mode{NoDryRuns: true, Readmit: true}, ReadOnly: true, LastRefresh: &lastRefresh{Digest: record.Sum("refresh")}, Manager: "Terraform-labels-1",
	})
}

func TestANoteLeavesTheProvidersPrivateStateAlone(t *testing.T) {
	x := &exchange{method: wire.Plan, response: wire.Message{}.Append(wire.PlanPlannedPrivate, []byte(`{"timeout":9007199254740993}`))}
	if err := x.keepNote(note{planNote: planNote{Planned: true, Asked: "uid"}}); err != nil {
		t.Fatal(err)
	}
	if saved := (&SavedPlan{Changes: x.response}); saved.isPlain() || !saved.allowsAsking("uid") || saved.allowsAsking("other") {
		t.Errorf("a saved plan would not show the note: %q", x.response)
	}
	if err := x.keepNote(note{}); err != nil || string(x.response.Get(wire.PlanPlannedPrivate)) != `{"timeout":9007199254740993}` {
		t.Errorf("got %q, %v", x.response, err)
	}
}

func TestAManifestsNoteFollowsTheProvidersOwn(t *testing.T) {
	imported := []byte("\x81\xaaIsImported\xc3")
	for _, test := range []struct{ had, wantPrefix []byte }{{nil, notImported}, {imported, imported}} {
		x := &exchange{method: wire.Apply, typeName: manifestType, response: wire.Message{}.With(wire.ApplyNewPrivate, test.had)}
		want := note{Memory: injection.Memory{Written: "uid"}}
		err := x.keepNote(want)
		if private := x.response.Get(wire.ApplyNewPrivate); err != nil || !bytes.HasPrefix(private, test.wantPrefix) || !reflect.DeepEqual(noteIn(private), want) {
			t.Errorf("got %q, %v", private, err)
		}
	}
}
