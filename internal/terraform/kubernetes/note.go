package kubernetes

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/hooktrail/hooktrail/internal/injection"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
)

// note is what the relay keeps in a resource's private state, where the plain
// provider carries or drops it without complaint. Later releases must keep reading it.
type note struct {
	planNote
	injection.Memory
	// Hidden are the injections that state leaves out, or for which it has another value than the provider reported.
	Hidden []injection.Place `json:"hidden,omitempty"`
	// Leftovers are those that it has. A plan goes by these, so that it comes out the same when Terraform repeats it to apply it.
	Leftovers injection.Leftovers `json:"leftovers,omitzero"`
	// Ignored are the injections that it has only because ignore_changes covers them. They are hidden again once that ends.
	Ignored []injection.Place `json:"ignored,omitempty"`
	// Mode is that of the last refresh, and so that of a saved plan.
	Mode
	// ReadOnly is true if the user of the last refresh could send no dry run, so that the plan shows what one would explain.
	ReadOnly bool `json:"readOnly,omitempty"`
	// RefreshedWithoutProxy is true if the last refresh hid nothing, because it could not follow the provider.
	RefreshedWithoutProxy bool `json:"refreshedWithoutProxy,omitempty"`
	// LastRefresh is set only by a typed resource.
	LastRefresh *lastRefresh `json:"lastRefresh,omitempty"`
	// Manager is the field manager that a partial resource uses in place of the shared one.
	Manager string `json:"manager,omitempty"`
}

// planNote is what a plan tells its apply. It never reaches state.
type planNote struct {
	// Planned comes first, where [planMarker] finds it.
	Planned bool `json:"planned,omitempty"`
	// Asked is the object's UID if dry runs have explained something. Explained is that, and what was accepted.
	Asked     string         `json:"asked,omitempty"`
	Explained injection.Pair `json:"explained,omitzero"`
	// Unfiltered holds states to apply in place of Terraform's, in the fields of an apply's request.
	// Terraform's then have injections that a plain run left, or differ only to have the update planned.
	Unfiltered wire.Message `json:"unfiltered,omitempty"`
}

const noteKey = "hooktrail.v1"

// hidesFields reports whether state, or the plan that made the note, leaves out anything that the object has.
func (n note) hidesFields() bool { return len(n.Hidden) > 0 || n.Unfiltered != nil }

// The private state of most resources is a JSON object. That of a manifest is a
// MessagePack object, whose reader ignores what follows; there, the JSON object follows.
var notImported = []byte("\x81\xaaIsImported\xc2")

// splitPrivate returns the MessagePack and the JSON of a private state.
func splitPrivate(private []byte) (packed, text []byte) {
	if start := bytes.IndexByte(private, '{'); start >= 0 {
		return private[:start], private[start:]
	}
	if len(private) > 0 && private[0] == notImported[0] {
		return private, nil
	}
	return nil, private
}

// noteIn returns the note in a private state. A missing or foreign one is empty.
func noteIn(private wire.Message) note {
	var fields map[string]json.RawMessage
	var stored struct {
		note
		injection.Version1
	}
	if _, text := splitPrivate(private); json.Unmarshal(text, &fields) != nil || json.Unmarshal(fields[noteKey], &stored) != nil {
		return note{}
	}
	stored.Memory = stored.WithVersion1(stored.Version1)
	return stored.note
}

var (
	requestPrivate  = map[string]wire.Field{wire.Read: wire.ReadPrivate, wire.Plan: wire.PlanPriorPrivate, wire.Apply: wire.ApplyPlannedPrivate}
	responsePrivate = map[string]wire.Field{wire.Read: wire.ReadNewPrivate, wire.Plan: wire.PlanPlannedPrivate, wire.Apply: wire.ApplyNewPrivate}
)

// note returns the one in the request.
func (x *exchange) note() note { return noteIn(x.request.Get(requestPrivate[x.method])) }

// keepNote puts the note into the private state that the response returns.
func (x *exchange) keepNote(n note) error {
	packed, text := splitPrivate(x.response.Get(responsePrivate[x.method]))
	var fields map[string]json.RawMessage
	if len(text) > 0 {
		if err := json.Unmarshal(text, &fields); err != nil {
			return err
		}
	}
	encoded, err := json.Marshal(n)
	isEmpty := string(encoded) == "{}"
	switch {
	case err != nil || bytes.Equal(encoded, fields[noteKey]) || isEmpty && fields[noteKey] == nil:
		return err
	case isEmpty:
		delete(fields, noteKey)
	case fields == nil:
		fields = map[string]json.RawMessage{noteKey: encoded}
	default:
		fields[noteKey] = encoded
	}
	if text, err = json.Marshal(fields); err != nil {
		return err
	}
	if x.typeName == manifestType && len(packed) == 0 {
		packed = notImported
	}
	x.response = x.response.With(responsePrivate[x.method], slices.Concat(packed, text))
	return nil
}
