package kubernetes

import (
	"errors"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/controllers"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/typed"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/update"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/record/overlay"
)

// typedHandler serves the resources that manage one whole object of one kind.
type typedHandler struct{ *typed.Mapping }

func (h typedHandler) resource(state cty.Value, n note) update.Resource {
	return update.Resource{
		Applied: h.applied(state), Style: update.Typed, Manager: ownership.TypedManager, Memory: n.Memory, Computed: h.Computed, WriteOnly: h.IsWriteOnly(state),
		MayBeUnapplied: n.Record == "" && n.Written == "",
	}
}

func (h typedHandler) subject(state cty.Value) record.Subject { return h.Subject(state) }

// applied spares the kinds that do not need [update.Resource.Applied] the work.
func (h typedHandler) applied(state cty.Value) map[string]any {
	if state.IsNull() || h.Subject(state).Group() != controllers.AdmissionGroup {
		return nil
	}
	return h.Object(state)
}

func (h typedHandler) read(c *call) error {
	prior, err := c.request.Value(wire.ReadCurrentState, c.schema.Type)
	if err != nil || prior.IsNull() {
		return err
	}
	n := c.note()
	resource := h.resource(prior, n)
	o, err := c.reach(h.Subject(prior), &resource)
	if o == nil {
		return err
	}
	if !c.filter.options.FullRefresh {
		if err := h.readUnchanged(c, o, resource, prior); err != nil || c.answered {
			return err
		}
	}
	live, err := c.forwardWatching(o, c.request)
	if err != nil || live == nil || c.errors() != "" {
		return err
	}
	c.leaveRefresh(o, refresh{live, func() map[string]any { return h.Object(prior) }})
	hidden, err := h.hide(c, c.refreshed(n, o), c.evidence(resource, live), record.SubjectOf(live), prior, prior)
	if err != nil {
		return err
	}
	if err = c.noteRefresh(live, hidden); err != nil {
		return err
	}
	return (&target{c, o, resource, live}).warnOfDriftSince(prior, h.Object)
}

// hide takes what the evidence explains out of the state that the provider has returned,
// and keeps the note. An injection that intent has too stays, be it Terraform's or left by
// a plain run: only a plan can tell. So does one that a plan left for the cluster to compute.
func (h typedHandler) hide(c *call, n note, evidence update.Evidence, subject record.Subject, intent cty.Value, references ...cty.Value,
) (hidden []record.Finding, err error) {
	n.Memory, n.Hides = evidence.Memory, false
	n.setEntries(subject, evidence.Entries)
	if err := c.keepNote(n); err != nil || len(evidence.Entries) == 0 {
		return nil, err
	}
	state, err := c.state()
	if err != nil || state.IsNull() {
		return nil, err
	}
	options := overlay.Options{View: h.Sees, Intent: h.Object(intent)}
	for _, reference := range references {
		options.References = append(options.References, h.Object(reference))
	}
	lifted := update.Hide(evidence.Entries, h.Object(state), options)
	if len(lifted.Hidden) == 0 {
		return nil, nil
	}
	c.hid(subject, lifted.Hidden, evidence.BasisOf)
	visible := h.State(lifted.Visible, state, references...)
	n.Hides = !visible.RawEquals(state)
	return lifted.Hidden, errors.Join(c.keepNote(n), c.setState(visible))
}
