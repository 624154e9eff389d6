package resources

import (
	"encoding/json"
	"reflect"

	"github.com/hooktrail/hooktrail/provider/internal/wire"
)

// note is what the relay remembers about a resource. It is kept in the private
// state of the provider's SDK, a JSON object in which the plain provider carries
// or drops unknown keys without complaint. Later releases must keep reading it.
type note struct {
	// Planned is set only in a plan, where [PlanMarker] finds it.
	Planned bool `json:"planned,omitempty"`
	// Record is the annotation as last read, because a plan is not given the cluster.
	Record string `json:"record,omitempty"`
	// Configured lists the IDs of entries that the configuration has overruled.
	Configured []string `json:"configured,omitempty"`
	// Secrets holds what was last seen under each sealed entry, by ID.
	Secrets map[string]sighting `json:"secrets,omitempty"`
	// Manager is the field manager used in place of the shared one.
	Manager string `json:"manager,omitempty"`
	// Rewrites holds a digest of what admission made of each key that it altered, by attribute and key.
	Rewrites map[string]string `json:"rewrites,omitempty"`
}

// sighting lets the relay notice a Secret's value changing behind the recorder's
// back. State may hold the digest, since it holds the Secret's other values in clear.
type sighting struct {
	Seal string `json:"seal"`
	Sum  string `json:"sum"`
}

const noteKey = "hooktrail.v1"

// PlanMarker occurs in a saved plan if hooktrail had a part in planning an update.
const PlanMarker = `"` + noteKey + `":{"planned":true`

// noteIn returns the note in a private state. A missing or foreign one is empty.
func noteIn(private wire.Message) note {
	var fields map[string]json.RawMessage
	var n note
	if json.Unmarshal(private, &fields) != nil || json.Unmarshal(fields[noteKey], &n) != nil {
		return note{}
	}
	return n
}

// keepNote puts the note into the private state that the response returns.
func (c *call) keepNote(n note) error {
	field := map[string]wire.Field{
		wire.Read: wire.ReadNewPrivate, wire.Plan: wire.PlanPlannedPrivate, wire.Apply: wire.ApplyNewPrivate,
	}[c.method]
	private := c.response.Get(field)
	if reflect.DeepEqual(noteIn(private), n) {
		return nil
	}
	var fields map[string]json.RawMessage
	if len(private) > 0 {
		if err := json.Unmarshal(private, &fields); err != nil {
			return err
		}
	}
	if fields == nil {
		fields = map[string]json.RawMessage{}
	}
	var err error
	if fields[noteKey], err = json.Marshal(n); err != nil {
		return err
	}
	if string(fields[noteKey]) == "{}" {
		delete(fields, noteKey)
	}
	text, err := json.Marshal(fields)
	if err == nil {
		c.response = c.response.With(field, text)
	}
	return err
}
