package kubernetes

import (
	"bytes"
	"reflect"
	"testing"

	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/update"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
)

// released is a private state as released versions wrote it. It never changes.
const released = `{"hooktrail.v1":{"record":"{}","configured":["added data.a"],"secrets":{"added data.b":{"seal":"k.s","sum":"x"}},` +
	`"manager":"Terraform-labels-1","rewrites":{"labels/a":"y"}},"schema_version":"1"}`

func TestAReleasedNoteOpensWhole(t *testing.T) {
	want := note{
		Record: "{}", Manager: "Terraform-labels-1", Rewrites: map[string]string{"labels/a": "y"},
		Memory: update.Memory{Configured: []string{"added data.a"}, Secrets: map[string]update.Sighting{"added data.b": {Seal: "k.s", Sum: "x"}}},
	}
	if got := noteIn(wire.Message(released)); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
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
		want := note{Memory: update.Memory{Written: "uid"}}
		err := x.keepNote(want)
		if private := x.response.Get(wire.ApplyNewPrivate); err != nil || !bytes.HasPrefix(private, test.wantPrefix) || !reflect.DeepEqual(noteIn(private), want) {
			t.Errorf("got %q, %v", private, err)
		}
	}
}
