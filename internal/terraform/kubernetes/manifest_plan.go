package kubernetes

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/apitypes"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/manifest"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/typed"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/update"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
	"github.com/hooktrail/hooktrail/record"
)

// manifestPlan is a change as the provider will apply it.
type manifestPlan struct {
	// base is the prior state without the injections that are still in it.
	base, planned cty.Value
	schema        manifest.Schema
}

// isChanged is false for a difference that lies only in how the two objects spell what is not set.
func (m manifestPlan) isChanged() bool {
	known := m.base.GetAttr("object")
	return !m.planned.RawEquals(m.base) &&
		(!typed.With(m.planned, "object", known).RawEquals(m.base) || !manifest.Settled(m.planned.GetAttr("object"), known))
}

// applied returns the manifest that the object was last given. An imported object has only the new one.
func (m manifestPlan) applied() map[string]any {
	if written := m.schema.Sent(m.base.GetAttr("manifest")); written != nil {
		return written
	}
	return m.schema.Sent(m.planned.GetAttr("manifest"))
}

func (h manifestHandler) plan(c *call) error {
	planned, err := c.forwardForState(c.request)
	if err != nil || planned.IsNull() || c.isNull(wire.PlanPriorState) {
		return err
	}
	prior, err := c.request.Value(wire.PlanPriorState, c.schema.Type)
	if err != nil {
		return err
	}
	p, err := c.startPlanning(h.subject(prior), h.resource(planned, c.note()))
	// Another name or kind is another object.
	if p == nil || h.subject(planned) != p.object.subject {
		return ignoringNotServed(err)
	}
	schema, err := c.schemaOf(p.object, prior)
	if err != nil {
		return err
	}
	p.resource.Configured, p.resource.Computed = schema.Sent(planned.GetAttr("manifest")), schema.DeclaresScalar
	h.warnOfUnshownEdits(p, prior, planned)
	m := manifestPlan{prior, planned, schema}
	p.resource.Applied = m.applied()
	if !m.isChanged() && !c.mode(p.next).Readmit {
		return c.setState(prior)
	}
	if p.readLive() {
		if m, err = h.replan(p, m); err != nil || c.errors() != "" {
			return err
		}
	}
	isChanged := m.isChanged()
	if isChanged {
		object := manifest.Unshifted(m.planned.GetAttr("object"), p.resource.Configured, manifest.Object(m.base.GetAttr("object")))
		m.planned = typed.With(m.planned, "object", object)
	}
	isDue := p.live != nil && h.foresee(p, m, isChanged)

	switch {
	case isChanged && m.base.RawEquals(prior):
		planned = m.planned
	case isChanged:
		// Injections that state has, and that stay, show no change.
		leftovers := jsondiff.Between(manifest.Object(m.base.GetAttr("object")), manifest.Object(prior.GetAttr("object")))
		object := m.planned.GetAttr("object")
		planned = typed.With(m.planned, "object", schema.Value(leftovers.Onto(manifest.Object(object), jsondiff.LayAll), object))
	case isDue:
		planned = typed.With(prior, "object", manifest.WithUnknownVersion(prior.GetAttr("object")))
		c.response = c.response.With(wire.PlanRequiresReplace, nil)
	default:
		return c.setState(prior)
	}
	if !planned.RawEquals(m.planned) {
		if p.next.Unfiltered, err = p.unfiltered(m.base, m.planned); err != nil {
			return err
		}
	}
	if err = c.keepNote(p.next); err != nil {
		return err
	}
	return c.setState(planned)
}

// replan plans from an object without the injections that the refresh had to leave: those that
// only a dry run explains, and those in a field that the new manifest compares and the old one did not.
func (h manifestHandler) replan(p *planning, m manifestPlan) (manifestPlan, error) {
	applied, object := m.applied(), m.base.GetAttr("object")
	entries := p.askAdmission(func() (map[string]any, error) { return apitypes.Retyped(applied, p.live), nil })
	if entries = append(entries, p.resource.Evidence(p.live).Entries...); len(entries) == 0 {
		return m, nil
	}
	visible, hidden := h.hide(entries, manifest.Object(object), applied, nil, m.schema.Comparing(m.planned))
	if len(hidden) == 0 {
		return m, nil
	}
	proposed, err := p.request.Value(wire.PlanProposedState, p.schema.Type)
	if err != nil {
		return m, err
	}
	object = m.schema.Value(visible, object)
	m.base = typed.With(m.base, "object", object)
	request, err := p.withValues(map[wire.Field]cty.Value{wire.PlanPriorState: m.base, wire.PlanProposedState: typed.With(proposed, "object", object)})
	if err != nil {
		return m, err
	}
	p.hid(hidden)
	m.planned, err = p.forwardForState(request)
	return m, err
}

// foresee reports whether an update is due.
func (h manifestHandler) foresee(p *planning, m manifestPlan, isChanged bool) bool {
	complete := func(u update.Update) update.Update {
		known := typed.KnownOrPrior(m.planned.GetAttr("manifest"), m.base.GetAttr("manifest"), m.planned.GetAttr("manifest"))
		u.Configured = m.schema.Sent(known)
		body, _ := manifest.Merge(u.Configured, manifest.Object(m.planned.GetAttr("object"))).(map[string]any)
		u.Body, u.Render = apitypes.Retyped(body, p.live), h.renderer(m, p.live)
		u.Uncompared = manifest.ComputedPaths(m.planned)
		return u
	}
	return p.foresee(isChanged, complete, func() []update.Drift {
		_, shown := manifest.Conform(m.planned.GetAttr("object"), m.base.GetAttr("object"))
		applied := apitypes.AsStored(m.applied())
		changes := slices.DeleteFunc(jsondiff.Diff(applied, apitypes.AsStored(manifest.Object(m.base.GetAttr("object")))), func(c jsondiff.Change) bool {
			return !slices.ContainsFunc(shown, func(path record.Path) bool { return jsondiff.Overlap(path.FieldNames(), c.Path.FieldNames()) })
		})
		return p.resource.Drifts(p.live, applied, changes)
	})
}

// renderer returns a [update.Update.Render]. Live gives the JSON types of a custom resource.
func (manifestHandler) renderer(m manifestPlan, live map[string]any) func() (before, after map[string]any, err error) {
	return func() (before, after map[string]any, err error) {
		return apitypes.Retyped(m.applied(), live), m.schema.Sent(m.planned.GetAttr("manifest")), nil
	}
}

// warnOfUnshownEdits tells when the default computed_fields keeps a person's edit out of the plan.
func (manifestHandler) warnOfUnshownEdits(p *planning, prior, planned cty.Value) {
	if p.live == nil || !planned.GetAttr("computed_fields").IsNull() {
		return
	}
	var edits []update.Drift
	applied, visible := manifest.Object(prior.GetAttr("manifest")), manifest.Object(prior.GetAttr("object"))
	for _, path := range manifest.ComputedPaths(planned) {
		if applied != nil && jsondiff.Equal(jsondiff.At(applied, path), jsondiff.At(p.resource.Configured, path)) {
			edits = append(edits, p.resource.UnshownEdits(p.live, visible, path.Last().Field)...)
		}
	}
	p.warnOfUnshownEdits(edits)
}
