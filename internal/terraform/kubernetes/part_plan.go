package kubernetes

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/apitypes"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/manifest"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/typed"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/update"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/record/overlay"
)

func (p part) plan(c *call) error {
	var prior, config cty.Value
	if err := c.values(c.request, map[wire.Field]*cty.Value{wire.PlanPriorState: &prior, wire.PlanConfig: &config}); err != nil {
		return err
	}
	p.notePlan(c, prior, config)
	planned, err := c.forwardForState(c.request)
	if err != nil || c.errors() != "" || prior.IsNull() {
		return err
	}
	n := c.note()
	if err = c.keepNote(n); err != nil || planned.IsNull() || c.plansReplacement() || planned.RawEquals(prior) && !c.mode(n).Readmit {
		return err
	}
	planning, err := c.startPlanning(p.subject(prior), p.resource(prior, n))
	if planning == nil {
		return ignoringNotServed(err)
	}
	if planning.readLive() {
		if planned, err = p.revise(planning, prior, planned); err != nil {
			return err
		}
	}
	if err = c.keepNote(planning.next); err != nil {
		return err
	}
	return c.setState(planned)
}

func (p part) revise(planning *planning, prior, planned cty.Value) (_ cty.Value, err error) {
	live, known := planning.live, typed.KnownOrPrior(planned, prior, planned)
	before, body := p.body(prior, live), p.body(known, live)
	planning.resource.Configured, planning.resource.Applied = body, before
	changes := jsondiff.Diff(body, before)
	if len(changes) > 0 && planned.IsWhollyKnown() {
		// A plain run leaves a controller's value in state.
		entries := update.ForPlan(planning.next.entries(), planning.next.Memory)
		if planning.resource.Memory.Written == "" {
			entries = append(entries, planning.askAdmission(func() (map[string]any, error) { return planning.resource.Merged(live, body), nil })...)
		}
		explained := update.Hide(entries, before, overlay.Options{Intent: body, References: []map[string]any{body}})
		if changes = jsondiff.Diff(body, explained.Visible); len(changes) == 0 && p.withKeysOf(prior, planned).RawEquals(prior) {
			planning.hid(explained.Hidden)
			planned = prior
		}
	}
	isChanged := !planned.RawEquals(prior)
	complete := func(u update.Update) update.Update { return withBody(u, body) }
	drifts := func() []update.Drift { return planning.resource.Drifts(live, nil, changes) }
	if planning.foresee(isChanged, complete, drifts) && !isChanged {
		// The ID is the only attribute that the provider computes.
		planning.next.Unfiltered, err = planning.unfiltered(prior, known)
		planned = typed.With(planned, "id", cty.UnknownVal(cty.String))
	}
	return planned, err
}

// withKeysOf returns a state with the keys of another.
func (p part) withKeysOf(source, state cty.Value) cty.Value {
	for attribute := range p.fields {
		state = typed.With(state, attribute, source.GetAttr(attribute))
	}
	return state
}

// body returns what the provider would apply to the live object for a state.
func (p part) body(state cty.Value, live map[string]any) map[string]any {
	subject := record.SubjectOf(live)
	body := map[string]any{}
	for attribute, field := range p.fields {
		value := state.GetAttr(attribute)
		if value.IsNull() || value.LengthInt() == 0 {
			continue
		}
		var tree any = manifest.Object(value)
		if !value.Type().IsMapType() {
			tree = typed.APIElements(value)
		}
		body, _ = manifest.Merge(body, nest(p.holder(attribute, state, subject), map[string]any{field: tree})).(map[string]any)
	}
	if subject.IsSecret() && p.kind == "Secret" {
		body = map[string]any{"stringData": body["data"]}
	}
	body["apiVersion"], body["kind"] = subject.APIVersion, subject.Kind
	return apitypes.Retyped(apitypes.Canonical(body), live)
}

// holder returns the path of the object that holds an attribute's field.
func (part) holder(attribute string, state cty.Value, subject record.Subject) record.Path {
	template := record.FieldPath("spec", "template")
	if subject.Kind == "CronJob" {
		template = record.FieldPath("spec", "jobTemplate", "spec", "template")
	}
	switch attribute {
	case "labels", "annotations":
		return record.FieldPath("metadata")
	case "template_annotations":
		return append(template, record.Step{Field: "metadata"})
	case "taint":
		return record.FieldPath("spec")
	case "env":
		list := "containers"
		if typed.Text(state.GetAttr("init_container")) != "" {
			list = "initContainers"
		}
		return append(template, record.Step{Field: "spec"}, record.Step{Field: list}, record.Step{Key: "name", Value: containerOf(state)})
	}
	return nil
}

// nest returns the smallest tree that has the fields at a path.
func nest(path record.Path, fields map[string]any) any {
	switch {
	case len(path) == 0:
		return fields
	case path[0].IsElement():
		return []any{manifest.Merge(map[string]any{path[0].Key: path[0].Value}, nest(path[1:], fields))}
	}
	return map[string]any{path[0].Field: nest(path[1:], fields)}
}
