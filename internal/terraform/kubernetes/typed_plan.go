package kubernetes

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/injection"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/repairs"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/typed"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/update"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
	"github.com/hooktrail/hooktrail/record"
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
		t.planned = repairs.WithUnknownCounters(t.planned)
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
	p.resource.IsWriteOnly = p.resource.IsWriteOnly || h.IsWriteOnly(plain.config)
	isNewlySet := h.configure(p, plain.config)
	mayBeDue := isNewlySet || p.mode(p.next).Readmit
	if !plain.isChanged() && !mayBeDue {
		return plain, nil
	}
	prior, wanted, planned := h.Object(plain.prior), h.Object(plain.config), h.Object(plain.planned)
	p.next.Ignored = confirmedIgnored(p.next.Ignored, prior, wanted)
	visible, leftovers := p.next.Leftovers.Hide(h.Schema, prior, wanted, planned)
	t, err := h.replan(p, plain, visible, visible)
	if err != nil {
		return t, err
	}
	isDue := t.isChanged() || mayBeDue
	var e injection.Explanation
	if p.live != nil || isDue && p.readLive() {
		e = h.explain(p.resource, t.base, p.live)
	}
	if p.next.Hidden = append(p.next.Hidden, leftovers...); !t.base.RawEquals(t.prior) {
		p.hidAt(p.subject(), e, leftovers)
	}
	switch {
	case !isDue:
		return t, nil
	case p.readLive():
		inVisible, inPlanned := record.NewLocator(visible), record.NewLocator(planned)
		e = p.settle(e, func() (map[string]any, error) { return h.renderConfiguration(p.call, p.object, t.prior, t.config) }, func(addition record.Path) bool {
			_, has := inVisible.Locate(addition)
			_, keeps := inPlanned.Locate(addition)
			return has != nil && !jsondiff.Equal(has, keeps)
		})
		visible, hidden := injection.Hide(e.Asked, visible, wanted, planned)
		visible, replaced := injection.Hide(e.ReplacedSecretsIn(visible), visible, wanted, planned)
		hidden = append(hidden, replaced...)
		if withTakenOver := e.WithTakenOver(visible, wanted); len(hidden) > 0 || !jsondiff.Equal(withTakenOver, visible) {
			p.hid(e, hidden)
			if t, err = h.replan(p, plain, visible, withTakenOver); err != nil {
				return t, err
			}
		}
		t = h.predict(p, e, t, isNewlySet)
	default:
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
	if p.resource.Configured = h.Configured(config); len(p.resource.NewlySet(p.next.Hidden)) == 0 {
		return false
	}
	for _, validation := range p.filter.validations.LatestFirst(p.typeName) {
		written, err := validation.Value(wire.ValidateConfig, p.schema.Type)
		if err == nil && h.Subject(written) == h.Subject(config) {
			p.resource.Configured = h.Configured(written)
			break
		}
	}
	return len(p.resource.NewlySet(p.next.Hidden)) > 0
}

// predict returns the plan with any update that is due for another reason than a diff.
func (h typedHandler) predict(p *planning, e injection.Explanation, t typedPlan, isNewlySet bool) typedPlan {
	complete := func(u update.Update) update.Update {
		u, _ = h.withRendering(p.call, p.object, u, t.base, typed.KnownOrPrior(t.fromBase, t.base, t.config), t.config)
		return u
	}
	if p.plansReplacement() {
		complete = nil
	}
	drifts := func() []injection.Drift {
		var earlier map[string]any
		if p.earlier != nil {
			earlier = p.earlier()
		}
		return e.Drifts(earlier, jsondiff.Diff(h.Schema, h.Object(t.planned), h.Object(t.prior)).Changes)
	}
	if p.predict(t.isChanged() || isNewlySet, complete, drifts) && !t.isChanged() {
		t.planned = repairs.WithUnknownCounters(t.planned)
	}
	return t
}

// replan plans from the state that a filtered apply would have left, which shows the visible object, and then carries over
// the injections that the real state has. The provider starts from the object with the injections that the configuration takes over.
func (h typedHandler) replan(p *planning, t typedPlan, visible, withTakenOver map[string]any) (typedPlan, error) {
	unaltered := h.State(visible, t.prior, cty.UnknownAsNull(t.planned))
	base := h.State(withTakenOver, unaltered, t.config)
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
	if t.base, t.fromBase, t.planned = base, fromBase, t.prior; fromBase.RawEquals(unaltered) {
		return t, nil
	}
	leftovers := jsondiff.Diff(h.Schema, h.Object(unaltered), h.Object(t.prior))
	// If the whole change is the removal of a block around injections, it can only show with them.
	if t.planned = h.State(leftovers.Apply(h.Object(fromBase), nil), fromBase, t.prior); !t.isChanged() {
		t.planned = fromBase
	}
	return t, nil
}
