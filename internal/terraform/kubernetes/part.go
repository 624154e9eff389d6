package kubernetes

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/internal/terraform/apiproxy"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/typed"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/update"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
	"github.com/hooktrail/hooktrail/record"
)

// part handles a resource type that manages a few keys of somebody else's object.
//
// Such a resource keeps the shared manager while nothing else uses it on the
// object, so that plain Terraform goes on working. Otherwise it gets a manager of
// its own, which the note holds; state still names the shared one.
type part struct {
	// kind is that of the object, unless an attribute names it.
	kind string
	// fields maps each attribute to the field that it fills.
	fields map[string]string
}

var parts = map[string]part{
	"kubernetes_labels":             {fields: map[string]string{"labels": "labels"}},
	"kubernetes_annotations":        {fields: map[string]string{"annotations": "annotations", "template_annotations": "annotations"}},
	"kubernetes_env":                {fields: map[string]string{"env": "env"}},
	"kubernetes_config_map_v1_data": {kind: "ConfigMap", fields: map[string]string{"data": "data"}},
	"kubernetes_secret_v1_data":     {kind: "Secret", fields: map[string]string{"data": "data"}},
	"kubernetes_node_taint":         {kind: "Node", fields: map[string]string{"taint": "taints"}},
}

func (part) resource(state cty.Value, n note) update.Resource {
	return update.Resource{Style: update.Part, Manager: cmp.Or(n.Manager, managerOf(state)), Memory: n.Memory, MayBeUnapplied: n.Written == ""}
}

// A manager that a resource already has is honoured even with the repair switched off.
func (p part) read(c *call) error {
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
	resource := p.resource(prior, n)
	var live map[string]any
	o, err := c.reach(p.subject(prior), &resource)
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
		state = withManager(p.withoutNewKeys(state, prior), ownership.ApplyManager)
	}
	state = p.withoutRewrites(state, prior, n.Rewrites)
	if live != nil {
		c.leaveRefresh(o, refresh{live: live})
		state, n = p.withoutRecorded(c, resource, live, state, prior, n)
	}
	if err = c.keepNote(c.refreshed(n, o)); err != nil {
		return err
	}
	if err = c.setState(state); err != nil || live == nil {
		return err
	}
	return (&target{c, o, resource, live}).warnOfDriftSince(prior, func(state cty.Value) map[string]any { return p.body(state, live) })
}

// withoutNewKeys drops the keys that a refresh brought. The provider reports all
// keys of the manager, so they are those of another resource that shares it.
func (p part) withoutNewKeys(state, prior cty.Value) cty.Value {
	for attribute := range p.fields {
		value, known := state.GetAttr(attribute), keysOf(prior.GetAttr(attribute))
		if attribute == "taint" || !slices.ContainsFunc(keysOf(value), func(key string) bool { return !slices.Contains(known, key) }) {
			continue
		}
		if value.Type().IsMapType() {
			entries := typed.Entries(value)
			maps.DeleteFunc(entries, func(key string, _ cty.Value) bool { return !slices.Contains(known, key) })
			value = typed.StringMap(entries)
		} else {
			own := slices.DeleteFunc(value.AsValueSlice(), func(v cty.Value) bool { return !slices.Contains(known, typed.Text(v.GetAttr("name"))) })
			if value = cty.ListValEmpty(value.Type().ElementType()); len(own) > 0 {
				value = cty.ListVal(own)
			}
		}
		state = typed.With(state, attribute, value)
	}
	return state
}

// keysOf returns the keys of a map, or the names in a list of blocks.
func keysOf(value cty.Value) []string {
	if value.Type().IsMapType() || value.IsNull() || !value.IsKnown() {
		return slices.Sorted(maps.Keys(typed.Entries(value)))
	}
	var names []string
	for _, block := range value.AsValueSlice() {
		if block.Type().HasAttribute("name") {
			names = append(names, typed.Text(block.GetAttr("name")))
		}
	}
	return names
}

// partKey is one key that a resource sets on an object.
type partKey struct {
	object                    record.Subject
	attribute, container, key string
}

func (p part) keys(state cty.Value) []partKey {
	if state.IsNull() {
		return nil
	}
	var keys []partKey
	for attribute := range p.fields {
		for _, key := range keysOf(state.GetAttr(attribute)) {
			keys = append(keys, partKey{p.subject(state), attribute, containerOf(state), key})
		}
	}
	return keys
}

func (p part) apply(c *call) error {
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
	resource := p.resource(current, n)
	o, err := c.reach(p.subject(current), &resource)
	if err = ignoringNotServed(err); err != nil {
		return err
	}
	if n.Manager == "" && usesSharedManager(current) && c.filter.options.RepairFieldManager {
		defer c.filter.managers.lock(p.subject(current))()
		if p.sharedManagerIsTaken(c, o, prior, planned) {
			n.Manager = p.ownManager(c.typeName, current)
		}
	}
	resource.Manager = cmp.Or(n.Manager, resource.Manager)
	if !prior.IsNull() {
		resource.Applied = p.body(prior, map[string]any{"apiVersion": p.subject(prior).APIVersion, "kind": p.subject(prior).Kind})
	}
	// The recorder takes any other apply of annotations for a plain manifest's, and removes the record.
	if o != nil && n.Record != "" && p.fields["annotations"] != "" {
		o.mark = record.MarkUnrecorded
	}
	request, err := c.withValues(map[wire.Field]cty.Value{
		wire.ApplyPriorState: withManager(prior, cmp.Or(n.Manager, managerOf(prior))), wire.ApplyPlannedState: withManager(planned, resource.Manager),
	})
	if err != nil {
		return err
	}
	w, err := p.write(c, o, request, c.update(resource, n), planned.IsNull())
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
		resource.Memory, resource.MayBeUnapplied = w.memory, false
		n = note{Manager: n.Manager, Memory: w.memory, Rewrites: p.rewrites(resource.Evidence(w.live).Entries, state, planned)}
		state, n = p.withoutRecorded(c, resource, w.live, p.withoutRewrites(state, planned, n.Rewrites), planned, n)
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
func (part) write(c *call, o *object, request wire.Message, u update.Update, destroys bool) (write, error) {
	return c.forwardWriting(o, request, func(ctx context.Context, r apiproxy.Request) (map[string]any, update.Memory, error) {
		if o.manager = u.Manager; destroys {
			result, err := o.line.Send(ctx, r)
			return result, u.Memory, err
		}
		u, err := applying(u, r)
		if err != nil {
			return nil, update.Memory{}, err
		}
		return withBody(u, u.Body).Send(ctx, o)
	})
}

// withBody completes a part's update. The memory knows each rewritten value by its
// digest, so the new body stands in for the old one wherever that value is unchanged.
func withBody(u update.Update, body map[string]any) update.Update {
	u.Body, u.Configured = body, body
	u.Render = func() (before, after map[string]any, err error) { return body, body, nil }
	return u
}

func (p part) subject(state cty.Value) record.Subject {
	subject := record.Subject{
		APIVersion: "v1", Kind: p.kind,
		Name: typed.Text(typed.Metadata(state, "name")), Namespace: typed.Text(typed.Metadata(state, "namespace")),
	}
	if p.kind == "" {
		subject.APIVersion, subject.Kind = typed.Text(state.GetAttr("api_version")), typed.Text(state.GetAttr("kind"))
	}
	return subject
}

func containerOf(state cty.Value) string {
	if !state.Type().HasAttribute("container") {
		return ""
	}
	return typed.Text(state.GetAttr("container")) + typed.Text(state.GetAttr("init_container"))
}
