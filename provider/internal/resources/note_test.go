package resources

import (
	"bytes"
	"reflect"
	"testing"

	"github.com/hooktrail/hooktrail/provider/internal/wire"
)

// released is a private state as released versions wrote it. It never changes.
const released = `{"hooktrail.v1":{"record":"{}","configured":["added data.a"],"secrets":{"added data.b":{"seal":"k.s","sum":"x"}},` +
	`"manager":"Terraform-labels-1","rewrites":{"labels/a":"y"}},"schema_version":"1"}`

func TestAReleasedNoteOpensWhole(t *testing.T) {
	want := note{
		Record: "{}", Configured: []string{"added data.a"}, Manager: "Terraform-labels-1", Rewrites: map[string]string{"labels/a": "y"},
		Secrets: map[string]sighting{"added data.b": {Seal: "k.s", Sum: "x"}},
	}
	if got := noteIn(wire.Message(released)); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestANoteLeavesTheProvidersPrivateStateAlone(t *testing.T) {
	c := &call{method: wire.Plan, response: wire.Message{}.Append(wire.PlanPlannedPrivate, []byte(`{"timeout":9007199254740993}`))}
	if err := c.keepNote(note{Planned: true}); err != nil || !bytes.Contains(c.response, []byte(PlanMarker)) {
		t.Fatalf("got %q, %v", c.response, err)
	}
	if err := c.keepNote(note{}); err != nil || string(c.response.Get(wire.PlanPlannedPrivate)) != `{"timeout":9007199254740993}` {
		t.Errorf("got %q, %v", c.response, err)
	}
}
