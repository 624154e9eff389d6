package resources

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/provider/internal/typed"
	"github.com/hooktrail/hooktrail/provider/internal/wire"
	"github.com/hooktrail/hooktrail/record"
)

const (
	// sharedManager is the default field manager of every resource that uses
	// server-side apply. Each apply replaces all that the manager had applied before.
	sharedManager = "Terraform"
	// typedManager is what the API server makes of the provider's User-Agent.
	typedManager = "HashiCorp"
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

func usesSharedManager(state cty.Value) bool {
	return !state.IsNull() && typed.Text(state.GetAttr("field_manager")) == sharedManager
}

func withManager(state cty.Value, manager string) cty.Value {
	if state.IsNull() {
		return state
	}
	return typed.With(state, "field_manager", cty.StringVal(manager))
}

// A manager that a resource already has is honoured even with the repair switched off.
func (p part) read(c *call, request wire.Message) error {
	prior, err := request.Value(wire.ReadCurrentState, c.schema.Type)
	manager := noteIn(request.Get(wire.ReadPrivate)).Manager
	if err != nil || !usesSharedManager(prior) || manager == "" && !c.options.RepairFieldManager {
		return err
	}
	if request, err = request.WithValue(wire.ReadCurrentState, withManager(prior, cmp.Or(manager, sharedManager)), c.schema.Type); err != nil {
		return err
	}
	if err = c.forward(request); err != nil {
		return err
	}
	state, err := c.state()
	if err != nil || state.IsNull() {
		return err
	}
	return c.setState(withManager(p.withoutNewKeys(state, prior), sharedManager))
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
	manager := noteIn(request.Get(wire.ApplyPlannedPrivate)).Manager
	if !usesSharedManager(current) || manager == "" && !c.options.RepairFieldManager {
		return nil
	}
	if manager == "" {
		// Two resources that are created side by side must not both find the manager free.
		subject := p.subject(current)
		stored, _ := c.objectLocks.LoadOrStore(subject.Kind+" "+subject.Name, &sync.Mutex{})
		lock, _ := stored.(*sync.Mutex)
		lock.Lock()
		defer lock.Unlock()
		if !p.sharedManagerIsTaken(c, subject, prior, planned) {
			return c.forward(request)
		}
		manager = p.ownManager(c.typeName, current)
	}
	request, err := c.withValues(request, map[wire.Field]cty.Value{
		wire.ApplyPriorState: withManager(prior, manager), wire.ApplyPlannedState: withManager(planned, manager),
	})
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
	if err = c.setState(withManager(state, sharedManager)); err != nil {
		return err
	}
	return c.keepNote(note{Manager: manager})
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

// ownManager names a manager after what the resource sets, which tells two of one type apart.
func (p part) ownManager(typeName string, state cty.Value) string {
	identity := map[string]any{"container": containerOf(state)}
	for attribute := range p.fields {
		identity[attribute] = strings.Join(keysOf(state.GetAttr(attribute)), " ")
	}
	return sharedManager + "-" + strings.TrimPrefix(typeName, "kubernetes_") + "-" + record.Sum(identity)
}

func containerOf(state cty.Value) string {
	if !state.Type().HasAttribute("container") {
		return ""
	}
	return typed.Text(state.GetAttr("container")) + typed.Text(state.GetAttr("init_container"))
}
