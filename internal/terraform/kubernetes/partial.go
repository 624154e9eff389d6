package kubernetes

import (
	"cmp"
	"context"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/injection"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/apitypes"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/internal/terraform/apiproxy"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/partial"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/repairs"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/typed"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/update"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
	"github.com/hooktrail/hooktrail/record"
)

// partialHandler serves the resources that manage a few keys of somebody else's object.
//
// Such a resource keeps the shared field manager while nothing else uses it on the
// object, so that plain Terraform goes on working. Otherwise it gets a manager of
// its own, which the note holds. State still names the shared one.
type partialHandler struct{ partial.Type }

func (h partialHandler) subject(state cty.Value) record.Subject { return h.Subject(state) }

func (h partialHandler) resource(state cty.Value, n note) injection.Resource {
	return injection.Resource{
		Manager: cmp.Or(n.Manager, managerOf(state)), Memory: n.Memory, Applied: h.Body(state), IsPartial: true, MayBeUnapplied: n.Written == "",
	}
}

func managerOf(state cty.Value) string {
	if state.IsNull() {
		return ""
	}
	return typed.Text(state.GetAttr("field_manager"))
}

func usesSharedManager(state cty.Value) bool { return managerOf(state) == ownership.ApplyManager }

func withManager(state cty.Value, manager string) cty.Value {
	if state.IsNull() {
		return state
	}
	return typed.With(state, "field_manager", cty.StringVal(manager))
}

// A manager that a resource already has is honoured even with the repair switched off.
func (h partialHandler) read(c *call) error {
	prior, err := c.request.Value(wire.ReadCurrentState, c.schema.Type)
	if err != nil || prior.IsNull() {
		return err
	}
	n, request := c.note(), c.request
	if n.Manager != "" {
		if request, err = c.withValues(map[wire.Field]cty.Value{wire.ReadCurrentState: withManager(prior, n.Manager)}); err != nil {
			return err
		}
	}
	resource := h.resource(prior, n)
	var live map[string]any
	o, err := c.reach(h.Subject(prior), &resource)
	if o != nil {
		live, err = c.forwardWatching(o, request)
	} else if err = ignoringNotServed(err); err == nil {
		err = c.forward(request)
	}
	if err != nil {
		return err
	}
	state, err := c.state()
	if err != nil || state.IsNull() {
		return err
	}
	if usesSharedManager(prior) && (n.Manager != "" || c.filter.options.RepairFieldManager) {
		state = withManager(h.WithoutNewKeys(state, prior), ownership.ApplyManager)
	}
	var e injection.Explanation
	if live != nil {
		c.leaveRefresh(o, refresh{live: live})
		e = resource.Explain(live)
		state = h.hide(c, &n, e, state, prior)
	}
	if err = c.keepNote(c.refreshed(n, o)); err != nil {
		return err
	}
	if err = c.setState(state); err != nil || live == nil {
		return err
	}
	return (&target{c, o, resource, live}).warnOfDriftSince(e, prior, h.Body)
}

func (h partialHandler) hide(c *call, n *note, e injection.Explanation, state, sent cty.Value) cty.Value {
	toHide, _ := splitIgnored(e.All, c.ignoreChanges(e), state, func(injections jsondiff.Delta) cty.Value {
		visible, _ := h.Hide(e, injections, state, sent)
		return visible
	})
	state, hidden := h.Hide(e, toHide, state, sent)
	n.Memory, n.Hidden = e.Memory, e.PlacesOf(hidden)
	c.hid(e, hidden)
	return state
}

func (h partialHandler) plan(c *call) error {
	var prior, config cty.Value
	if err := c.values(c.request, map[wire.Field]*cty.Value{wire.PlanPriorState: &prior, wire.PlanConfig: &config}); err != nil {
		return err
	}
	proxy, _ := c.provider.APIProxy()
	c.filter.sharedManager.NotePlan(h.Type, proxy, prior, config)
	planned, err := c.forwardForState(c.request)
	if err != nil || c.errors() != "" || prior.IsNull() {
		return err
	}
	n := c.note()
	isSettled := planned.RawEquals(prior) && !c.mode(n).Readmit && !c.filter.options.Accept
	if err = c.keepNote(n); err != nil || planned.IsNull() || c.plansReplacement() || isSettled {
		return err
	}
	p, err := c.startPlanning(h.Subject(prior), h.resource(prior, n))
	if p == nil {
		return ignoringNotServed(err)
	}
	if p.readLive() {
		if planned, err = h.revise(p, prior, planned); err != nil {
			return err
		}
	}
	if err = c.keepNote(p.next); err != nil {
		return err
	}
	return c.setState(planned)
}

func (h partialHandler) revise(p *planning, prior, planned cty.Value) (_ cty.Value, err error) {
	known := typed.KnownOrPrior(planned, prior, planned)
	before, body := h.Body(prior), h.Body(known)
	p.resource.Configured = body
	e := p.resource.Explain(p.live)
	changes := jsondiff.Diff(e.Schema, body, before).Changes
	if len(changes) > 0 && planned.IsWhollyKnown() {
		if p.resource.Memory.Version == 0 {
			e = p.settle(e, func() (map[string]any, error) { return update.Merged(e, body), nil }, func(record.Path) bool { return false })
		}
		// A plain run leaves in state what admission or a controller has made of a key.
		var hidden []*jsondiff.Change
		visible := e.All.Edit(before, body, func(c *jsondiff.Change, at jsondiff.Site) any {
			if c.Op == record.Added && !c.IsAtomicList() || !jsondiff.Covers(c.After, at.Value) || at.Value == nil && c.After != nil {
				return at.Value
			}
			hidden = append(hidden, c)
			return c.Before
		})
		if changes = jsondiff.Diff(e.Schema, body, visible).Changes; len(changes) == 0 && h.WithKeysOf(prior, planned).RawEquals(prior) {
			p.hid(e, hidden)
			planned = prior
		}
	}
	isChanged := !planned.RawEquals(prior)
	complete := func(u update.Update) update.Update {
		u.Writer = update.ApplyWriter{Body: body}
		return u
	}
	if p.predict(isChanged, complete, func() []injection.Drift { return e.Drifts(nil, changes) }) && !isChanged {
		// The ID is the only attribute that the provider computes.
		p.next.Unfiltered, err = p.unfiltered(prior, known)
		planned = typed.With(planned, "id", cty.UnknownVal(cty.String))
	}
	return planned, err
}

func (h partialHandler) apply(c *call) error {
	n := c.note()
	prior, planned, err := c.statesToApply(n)
	if err != nil {
		return err
	}
	current := planned
	if planned.IsNull() {
		current = prior
	}
	if !usesSharedManager(current) {
		n.Manager = ""
	}
	resource := h.resource(current, n)
	o, err := c.reach(h.Subject(current), &resource)
	if err = ignoringNotServed(err); err != nil {
		return err
	}
	if n.Manager == "" && usesSharedManager(current) && c.filter.options.RepairFieldManager {
		defer c.filter.sharedManager.Lock(h.Subject(current))()
		var live map[string]any
		if o != nil {
			live, _ = o.Get(c.ctx) // There is an answer for an object that cannot be read.
		}
		if c.filter.sharedManager.IsTaken(h.Type, live, prior, planned) {
			n.Manager = repairs.OwnManager(h.Type, c.typeName, current)
		}
	}
	if resource.Manager, resource.Applied = cmp.Or(n.Manager, resource.Manager), nil; !prior.IsNull() {
		resource.Applied = h.Body(prior)
	}
	request, err := c.withValues(map[wire.Field]cty.Value{
		wire.ApplyPriorState: withManager(prior, cmp.Or(n.Manager, managerOf(prior))), wire.ApplyPlannedState: withManager(planned, resource.Manager),
	})
	if err != nil {
		return err
	}
	w, err := h.write(c, o, request, c.update(o, resource, n), planned.IsNull())
	if err != nil {
		return err
	}
	state, err := c.state()
	if err != nil || state.IsNull() {
		return err
	}
	n.planNote = planNote{}
	switch {
	case c.errors() != "" && w.live == nil && !prior.IsNull():
		// The provider returns the planned values, and Terraform would take them for applied.
		n.Manager, state = c.note().Manager, prior
	case w.live != nil:
		resource.Memory, resource.Applied, resource.MayBeUnapplied = w.memory, h.Body(planned), false
		n = note{Manager: n.Manager}
		state = h.hide(c, &n, resource.Explain(w.live), state, planned)
		fallthrough
	default:
		state = withManager(state, managerOf(current))
	}
	if err = c.setState(state); err != nil {
		return err
	}
	return c.keepNote(n)
}

// write forwards an apply. Even one that destroys is intercepted, so that it cannot be taken for another resource's.
func (h partialHandler) write(c *call, o *object, request wire.Message, u update.Update, destroys bool) (write, error) {
	// Such a resource sends only its own keys, so it can neither miss its place nor remove anything else.
	hasControllersKey := slices.ContainsFunc(u.HiddenInPlan, func(place injection.Place) bool { return place.ByController })
	u.HiddenInPlan = nil
	return c.forwardWriting(o, request, func(ctx context.Context, r apiproxy.Request) (map[string]any, injection.Memory, error) {
		// The recorder takes any other apply of annotations for a plain manifest's, and removes the record.
		if o.manager, o.mark = u.Resource.Manager, ""; hasControllersKey && h.Fields["annotations"] != "" {
			o.mark = record.MarkUnrecorded
		}
		if destroys {
			result, err := o.proxy.Send(ctx, r)
			return result, u.Resource.Memory, err
		}
		writer, err := applyWriterOf(r)
		if err != nil {
			return nil, injection.Memory{}, err
		}
		u.Writer, u.Resource.Configured = writer, apitypes.Canonical(writer.Body)
		return u.Send(ctx, o)
	})
}
