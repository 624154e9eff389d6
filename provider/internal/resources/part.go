package resources

import (
	"maps"
	"slices"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/provider/internal/typed"
	"github.com/hooktrail/hooktrail/provider/internal/wire"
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

// A manager that a resource already has is honoured even with the repair switched off.
func (p part) read(c *call, request wire.Message) error {
	prior, err := request.Value(wire.ReadCurrentState, c.schema.Type)
	if err != nil || prior.IsNull() {
		return err
	}
	n := noteIn(request.Get(wire.ReadPrivate))
	if n.Manager != "" {
		if request, err = request.WithValue(wire.ReadCurrentState, withManager(prior, n.Manager), c.schema.Type); err != nil {
			return err
		}
	}
	if err = c.forward(request); err != nil {
		return err
	}
	state, err := c.state()
	if err != nil || state.IsNull() {
		return err
	}
	if usesSharedManager(prior) && (n.Manager != "" || c.options.RepairFieldManager) {
		state = withManager(p.withoutNewKeys(state, prior), sharedManager)
	}
	return c.setState(p.withoutRewrites(c, state, prior, n.Rewrites))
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

func (p part) plan(c *call, request wire.Message) error {
	config, err := request.Value(wire.PlanConfig, c.schema.Type)
	if err != nil {
		return err
	}
	for _, key := range p.keys(config) {
		c.configuredKeys.Store(key, true)
	}
	manager := noteIn(request.Get(wire.PlanPriorPrivate)).Manager
	if manager == "" {
		return nil
	}
	if err := c.forward(request); err != nil {
		return err
	}
	return c.keepNote(note{Manager: manager})
}

func (p part) apply(c *call, request wire.Message) error {
	var prior, planned cty.Value
	if err := c.values(request, map[wire.Field]*cty.Value{wire.ApplyPriorState: &prior, wire.ApplyPlannedState: &planned}); err != nil {
		return err
	}
	current := planned
	if planned.IsNull() {
		current = prior
	}
	var n note
	if usesSharedManager(current) {
		n.Manager = noteIn(request.Get(wire.ApplyPlannedPrivate)).Manager
	}
	if n.Manager == "" && usesSharedManager(current) && c.options.RepairFieldManager {
		// Two resources that are created side by side must not both find the manager free.
		subject := p.subject(current)
		stored, _ := c.objectLocks.LoadOrStore(subject.Kind+" "+subject.Name, &sync.Mutex{})
		lock, _ := stored.(*sync.Mutex)
		lock.Lock()
		defer lock.Unlock()
		if p.sharedManagerIsTaken(c, subject, prior, planned) {
			n.Manager = p.ownManager(c.typeName, current)
		}
	}
	var err error
	if n.Manager != "" {
		request, err = c.withValues(request, map[wire.Field]cty.Value{
			wire.ApplyPriorState: withManager(prior, n.Manager), wire.ApplyPlannedState: withManager(planned, n.Manager),
		})
	}
	if err == nil {
		err = c.forward(request)
	}
	if err != nil {
		return err
	}
	state, err := c.state()
	if err != nil || state.IsNull() {
		return err
	}
	if c.errors() == "" {
		n.Rewrites = p.rewrites(c, state, planned)
		state = p.withoutRewrites(c, state, planned, n.Rewrites)
	}
	if err = c.setState(typed.With(state, "field_manager", current.GetAttr("field_manager"))); err != nil {
		return err
	}
	return c.keepNote(n)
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
