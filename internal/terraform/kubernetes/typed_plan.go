package kubernetes

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/typed"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/update"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/record/overlay"
)

// typedPlan is a change as Terraform will show it, and as the provider will apply it.
type typedPlan struct {
	prior, config cty.Value
	// planned carries the injections that prior has, so that they show no change.
	planned cty.Value
	// base and fromBase are prior and planned without those injections.
	base, fromBase cty.Value
}

func (t typedPlan) isChanged() bool { return !t.planned.RawEquals(t.prior) }

func (h typedHandler) plan(c *call) error {
	if err := c.forward(c.request); err != nil || c.errors() != "" || c.isNull(wire.PlanPriorState) || c.isNull(wire.PlanProposedState) {
		return err
	}
	var t typedPlan
	err := c.values(c.request, map[wire.Field]*cty.Value{wire.PlanPriorState: &t.prior})
	if err != nil {
		return err
	}
	p, err := c.startPlanning(h.Subject(t.prior), h.resource(t.prior, c.note()))
	if err != nil || c.plansNoChange() && (p == nil || !c.mode(p.next).Readmit && len(p.next.Unset) == 0) {
		return err
	}
	if err = c.values(c.request, map[wire.Field]*cty.Value{wire.PlanConfig: &t.config}); err != nil {
		return err
	}
	if t.planned, err = c.state(); err != nil {
		return err
	}
	t.base, t.fromBase = t.prior, t.planned
	if p != nil {
		if t, err = h.revise(p, t); err != nil || c.errors() != "" {
			return err
		}
	}
	if t.isChanged() && !c.plansReplacement() && c.filter.options.RepairResourceVersion && !c.filter.options.SavedPlan.isPlain() {
		t.planned = withUnknownCounters(t.planned)
		if p == nil {
			err = c.keepNote(note{planNote: planNote{Planned: true}})
		}
	}
	if err != nil {
		return err
	}
	return c.setState(t.planned)
}

func (c *call) plansReplacement() bool { return c.response.Get(wire.PlanRequiresReplace) != nil }

// revise settles what a refresh had to leave open, now that the configuration is known.
func (h typedHandler) revise(p *planning, plain typedPlan) (typedPlan, error) {
	p.resource.WriteOnly = p.resource.WriteOnly || h.IsWriteOnly(plain.config)
	isNewlySet := h.configure(p, plain.config)
	mayBeDue := isNewlySet || p.mode(p.next).Readmit
	if !plain.isChanged() && !mayBeDue {
		return plain, nil
	}
	entries := update.ForPlan(p.next.entries(), p.next.Memory)
	t, err := h.replan(p, plain, entries)
	if err != nil || !t.isChanged() && !mayBeDue {
		return t, err
	}
	if p.readLive() {
		asked := p.askAdmission(func() (map[string]any, error) { return h.renderConfiguration(p.call, p.object, t.prior, t.config) })
		if len(asked) > 0 {
			if t, err = h.replan(p, plain, slices.Concat(entries, asked)); err != nil {
				return t, err
			}
		}
		t = h.foresee(p, t, isNewlySet)
	} else {
		p.filter.unexplained.Store(typed.Text(typed.Metadata(t.prior, "uid")), true)
	}
	if !t.base.RawEquals(t.prior) {
		if p.next.Unfiltered, err = p.unfiltered(t.base, t.fromBase); err != nil {
			return t, err
		}
	}
	return t, p.keepNote(p.next)
}

// configure tells the resource its configuration, and reports whether that has begun to set an injected attribute.
func (h typedHandler) configure(p *planning, config cty.Value) (isNewlySet bool) {
	entries := p.next.entries()
	if p.resource.Configured = h.Configured(config); len(p.resource.NewlySet(entries)) == 0 {
		return false
	}
	for _, validation := range p.filter.validations.latestFirst(p.typeName) {
		written, err := validation.Value(wire.ValidateConfig, p.schema.Type)
		if err == nil && h.Subject(written) == h.Subject(config) {
			p.resource.Configured = h.Configured(written)
			break
		}
	}
	return len(p.resource.NewlySet(entries)) > 0
}

// foresee returns the plan with any update that is due for another reason than a diff.
func (h typedHandler) foresee(p *planning, t typedPlan, isNewlySet bool) typedPlan {
	complete := func(u update.Update) update.Update {
		u.Applied = h.applied(t.base)
		u.Render = h.renderer(p.call, p.object, t.base, typed.KnownOrPrior(t.fromBase, t.base, t.config), t.config)
		return u
	}
	if p.plansReplacement() {
		complete = nil
	}
	drifts := func() []update.Drift {
		var earlier map[string]any
		if p.earlier != nil {
			earlier = p.earlier()
		}
		return p.resource.Drifts(p.live, earlier, jsondiff.Diff(h.Object(t.planned), h.Object(t.prior)))
	}
	if p.foresee(t.isChanged() || isNewlySet, complete, drifts) && !t.isChanged() {
		t.planned = withUnknownCounters(t.planned)
	}
	return t
}

// replan plans from the state that a filtered apply would have left, and then
// carries over the injections that the real state has.
func (h typedHandler) replan(p *planning, t typedPlan, entries []record.Entry) (typedPlan, error) {
	if len(entries) == 0 {
		return t, nil
	}
	before, wanted := h.Object(t.prior), h.Object(t.config)
	leftovers := update.Hide(entries, before, overlay.Options{
		View: h.Sees, Intent: wanted, References: []map[string]any{h.Object(t.planned)},
	})
	unaltered := h.State(leftovers.Visible, t.prior, cty.UnknownAsNull(t.planned))
	base := h.State(update.WithTakenOver(leftovers.Visible, wanted, entries), unaltered, t.config)
	if base.RawEquals(t.prior) {
		return t, nil
	}
	request, err := p.withValues(map[wire.Field]cty.Value{
		wire.PlanPriorState: base, wire.PlanProposedState: typed.Propose(p.schema, base, t.config),
	})
	if err != nil {
		return t, err
	}
	fromBase, err := p.forwardForState(request)
	if err != nil || fromBase.IsNull() {
		return t, err
	}
	p.hid(leftovers.Hidden)
	if t.base, t.fromBase, t.planned = base, fromBase, t.prior; fromBase.RawEquals(unaltered) {
		return t, nil
	}
	// If the whole change is the removal of a block around injections, it can only show with them.
	if t.planned = h.State(jsondiff.Between(leftovers.Visible, before).Onto(h.Object(fromBase), jsondiff.LayAll), fromBase, t.prior); !t.isChanged() {
		t.planned = fromBase
	}
	return t, nil
}
