package kubernetes

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/injection"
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
		(!typed.With(m.planned, "object", known).RawEquals(m.base) || !m.schema.Settled(m.planned.GetAttr("object"), known))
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
	m := manifestPlan{prior, planned, schema}
	h.warnOfUnshownEdits(p, m)
	if !m.isChanged() && !c.mode(p.next).Readmit {
		return c.setState(prior)
	}
	var e injection.Explanation
	if p.readLive() {
		configuration := func() (map[string]any, error) { return apitypes.Retyped(m.applied(), p.live), nil }
		e = p.settle(h.explain(p.resource, m.applied(), schema, p.live), configuration, schema.Comparing(planned).Compares)
		if m, err = h.replan(p, e, m); err != nil || c.errors() != "" {
			return err
		}
	}
	isChanged := m.isChanged()
	if isChanged {
		object := schema.Unshifted(m.planned.GetAttr("object"), p.resource.Configured, manifest.Object(m.base.GetAttr("object")))
		m.planned = typed.With(m.planned, "object", object)
	}
	isDue := p.live != nil && h.predict(p, e, m, isChanged)

	switch {
	case isChanged && m.base.RawEquals(prior):
		planned = m.planned
	case isChanged:
		// Injections that state has, and that stay, show no change.
		leftovers := jsondiff.Diff(schema.API, manifest.Object(m.base.GetAttr("object")), manifest.Object(prior.GetAttr("object")))
		object := m.planned.GetAttr("object")
		planned = typed.With(m.planned, "object", schema.Value(leftovers.Apply(manifest.Object(object), nil), object))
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
func (h manifestHandler) replan(p *planning, e injection.Explanation, m manifestPlan) (manifestPlan, error) {
	object, comparison := m.base.GetAttr("object"), m.schema.Comparing(m.planned)
	visible, hidden := h.hide(e, manifest.Object(object), manifest.Object(object), m.applied(), comparison)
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
	p.hid(e, hidden)
	m.planned, err = p.forwardForState(request)
	return m, err
}

// predict reports whether an update is due.
func (manifestHandler) predict(p *planning, e injection.Explanation, m manifestPlan, isChanged bool) bool {
	complete := func(u update.Update) update.Update {
		known := typed.KnownOrPrior(m.planned.GetAttr("manifest"), m.base.GetAttr("manifest"), m.planned.GetAttr("manifest"))
		u.Resource.Configured = m.schema.Sent(known)
		body, _ := manifest.Merge(u.Resource.Configured, manifest.Object(m.planned.GetAttr("object"))).(map[string]any)
		return m.complete(u, update.ApplyWriter{Body: apitypes.Retyped(body, p.live)}, p.live)
	}
	return p.predict(isChanged, complete, func() []injection.Drift {
		_, shown := m.schema.Conform(m.planned.GetAttr("object"), m.base.GetAttr("object"))
		applied, object := e.Resource.Applied, apitypes.AsStored(apitypes.Retyped(manifest.Object(m.base.GetAttr("object")), p.live))
		return e.Drifts(applied, slices.DeleteFunc(jsondiff.Diff(e.Schema, applied, object).Changes, func(c *jsondiff.Change) bool {
			return c.IsDefault() || !slices.ContainsFunc(shown, func(path record.Path) bool { return jsondiff.Overlap(path.FieldNames(), c.Path.FieldNames()) })
		}))
	})
}

// complete adds a manifest's own part to an update. Like gives the JSON types of a custom resource.
func (m manifestPlan) complete(u update.Update, writer update.ApplyWriter, like map[string]any) update.Update {
	writer.Compares = m.schema.Comparing(m.planned).Compares
	u.Writer, u.Resource.Applied = writer, apitypes.AsStored(apitypes.Retyped(m.applied(), like))
	return u
}

// warnOfUnshownEdits tells when the default computed_fields keeps a person's edit out of the plan.
func (h manifestHandler) warnOfUnshownEdits(p *planning, m manifestPlan) {
	applied, visible := manifest.Object(m.base.GetAttr("manifest")), manifest.Object(m.base.GetAttr("object"))
	if p.live == nil || applied == nil || !m.planned.GetAttr("computed_fields").IsNull() {
		return
	}
	var edits []injection.Drift
	e := h.explain(p.resource, m.applied(), m.schema, p.live)
	for _, path := range manifest.ComputedPaths(m.planned) {
		if jsondiff.Equal(jsondiff.At(applied, path), jsondiff.At(p.resource.Configured, path)) {
			edits = append(edits, e.UnshownEdits(visible, path.Last().Field)...)
		}
	}
	p.warnOfUnshownEdits(edits)
}
