package kubernetes

import (
	"errors"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/injection"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/settings"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/typed"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
	"github.com/hooktrail/hooktrail/record"
)

// typedHandler serves the resources that manage one whole object of one kind.
type typedHandler struct{ *typed.Mapping }

func (h typedHandler) resource(state cty.Value, n note) injection.Resource {
	return injection.Resource{
		Manager: ownership.TypedManager, Memory: n.Memory, Computed: h.Computed, IsWriteOnly: h.IsWriteOnly(state),
		MayBeUnapplied: n.Written == "" && len(n.Hidden)+len(n.Entries) == 0,
	}
}

func (h typedHandler) subject(state cty.Value) record.Subject { return h.Subject(state) }

// explain takes the values that injections have replaced from a state.
func (h typedHandler) explain(r injection.Resource, state cty.Value, live map[string]any) injection.Explanation {
	if r.MayHaveInjections(live) {
		r.Applied = h.Object(state)
	}
	return r.Explain(live)
}

func (h typedHandler) read(c *call) error {
	prior, err := c.request.Value(wire.ReadCurrentState, c.schema.Type)
	if err != nil || prior.IsNull() {
		return err
	}
	n := c.note()
	resource := h.resource(prior, n)
	o, err := c.reach(h.Subject(prior), &resource)
	if errors.Is(c.noProxy, settings.ErrUnknown) {
		return h.readWithoutProxy(c, n)
	}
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
	e := h.explain(resource, prior, live)
	ignoreChanges := c.ignoreChanges(e)
	if isImport := typed.Text(typed.Metadata(prior, "uid")) == ""; isImport && c.filter.options.GeneratesConfig {
		// Such a resource has no block yet, so any list would be another's.
		e, ignoreChanges = c.explainImport(o, e), nil
	}
	c.warnOfRecord(e)
	if err = h.hide(c, c.refreshed(n, o), e, ignoreChanges, prior, prior); err != nil {
		return err
	}
	if err = c.noteRefresh(e); err != nil {
		return err
	}
	return (&target{c, o, resource, live}).warnOfDriftSince(e, prior, h.Object)
}

// readWithoutProxy hides nothing in state. It notes the remembered injections as leftovers, for the plan to hide.
func (h typedHandler) readWithoutProxy(c *call, n note) error {
	state, err := c.forwardForState(c.request)
	if err != nil || state.IsNull() {
		return err
	}
	if remembered := n.LeftoversIn(h.Schema, h.Object(state)); !remembered.IsEmpty() {
		n.Leftovers = remembered
	}
	return c.keepNote(n)
}

// hide takes the injections out of the state that the provider has returned, and keeps the note. An injection stays if
// the wanted state has it too, be it Terraform's or left by a plain run, since only a plan can tell. So does one that a
// plan has left for the cluster to compute, or that ignore_changes covers. The first of the sources is the state that Terraform last had or planned.
func (h typedHandler) hide(c *call, n note, e injection.Explanation, ignoreChanges []cty.Path, wanted cty.Value, sources ...cty.Value) error {
	wasIgnored := n.Ignored
	n.Memory, n.Hidden, n.Leftovers, n.Ignored = e.Memory, nil, injection.Leftovers{}, nil
	if err := c.keepNote(n); err != nil || len(e.All.Changes)+len(e.Unresolved) == 0 {
		return err
	}
	state, err := c.state()
	if err != nil || state.IsNull() {
		return err
	}
	shown, known := h.Object(state), h.Object(sources[0])
	own := e.Without(wasIgnored, h.WithComputed(h.Object(wanted), shown))
	toHide, ignored := splitIgnored(e.All, ignoreChanges, state, func(injections jsondiff.Delta) cty.Value {
		object, _ := injection.Hide(injections, shown, own, known)
		return h.State(object, state, sources...)
	})
	object, hidden := injection.Hide(toHide, shown, own, known)
	visible := h.State(object, state, sources...)
	if n.Leftovers, n.Ignored = e.LeftoversIn(object), e.PlacesOf(ignored); !visible.RawEquals(state) {
		n.Hidden = e.PlacesOf(hidden)
		c.hid(e, hidden)
	}
	return errors.Join(c.keepNote(n), c.setState(visible))
}
