package partial

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/injection"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/typed"
	"github.com/hooktrail/hooktrail/record"
)

// WithKeysOf returns a state with the keys of another.
func (t Type) WithKeysOf(source, state cty.Value) cty.Value {
	for attribute := range t.Fields {
		state = typed.With(state, attribute, source.GetAttr(attribute))
	}
	return state
}

// WithoutNewKeys drops the keys that a refresh brought. The provider reports all
// keys of the field manager, so they are those of another resource that shares it.
func (t Type) WithoutNewKeys(state, prior cty.Value) cty.Value {
	for attribute := range t.Fields {
		value, known := state.GetAttr(attribute), byName(prior.GetAttr(attribute))
		isNew := func(name string) bool {
			_, isKnown := known[name]
			return !isKnown
		}
		if attribute == "taint" || !slices.ContainsFunc(slices.Collect(maps.Keys(byName(value))), isNew) {
			continue
		}
		if value.Type().IsMapType() {
			entries := typed.Entries(value)
			maps.DeleteFunc(entries, func(name string, _ cty.Value) bool { return isNew(name) })
			value = typed.StringMap(entries)
		} else {
			value = listOf(value.Type(), slices.DeleteFunc(typed.Blocks(value), func(block cty.Value) bool { return isNew(nameOf(block)) }))
		}
		state = typed.With(state, attribute, value)
	}
	return state
}

func listOf(of cty.Type, blocks []cty.Value) cty.Value {
	if len(blocks) == 0 {
		return cty.ListValEmpty(of.ElementType())
	}
	return cty.ListVal(blocks)
}

// Hide returns the state with the sent value for each key that only these injections have changed. A partial
// resource shows only its own keys, so there is nothing else to hide. It also returns the changes that it undid.
func (t Type) Hide(e injection.Explanation, injections jsondiff.Delta, state, sent cty.Value) (cty.Value, []*jsondiff.Change) {
	body := t.Body(sent)
	inBody, inBare := record.NewLocator(body), record.NewLocator(e.Bare)
	isAsSent := func(path record.Path) bool {
		_, wanted := inBody.Locate(path)
		_, has := inBare.Locate(path)
		return wanted != nil && record.Sum(jsondiff.WithDefaults(e.Schema.At(path), wanted, has)) == record.Sum(has)
	}
	if t.Kind == "Node" {
		taints := record.FieldPath("spec", "taints")
		hidden := slices.DeleteFunc(slices.Clone(injections.Changes), func(c *jsondiff.Change) bool { return !slices.Equal(c.Path, taints) })
		if len(hidden) == 0 || !isAsSent(taints) {
			return state, nil
		}
		return t.WithKeysOf(sent, state), hidden
	}
	byKey := map[string][]*jsondiff.Change{}
	for _, c := range injections.Changes {
		for length := range len(c.Path) {
			byKey[c.Path[:length+1].String()] = append(byKey[c.Path[:length+1].String()], c)
		}
	}
	var hidden []*jsondiff.Change
	restored := map[string]map[string]bool{}
	for _, key := range t.Keys(sent) {
		if path := t.PathOf(key, sent); byKey[path.String()] != nil && isAsSent(path) {
			if restored[key.Attribute] == nil {
				restored[key.Attribute] = map[string]bool{}
			}
			restored[key.Attribute][key.Name], hidden = true, append(hidden, byKey[path.String()]...)
		}
	}
	for attribute, names := range restored {
		state = typed.With(state, attribute, withRestored(state.GetAttr(attribute), sent.GetAttr(attribute), names))
	}
	return state, hidden
}

// withRestored puts the named values of sent into a map or list. A block goes into the position that it has there.
func withRestored(value, sent cty.Value, names map[string]bool) cty.Value {
	if value.Type().IsMapType() {
		entries := typed.Entries(value)
		for name, original := range typed.Entries(sent) {
			if names[name] {
				entries[name] = original
			}
		}
		return cty.MapVal(entries)
	}
	blocks := slices.DeleteFunc(typed.Blocks(value), func(block cty.Value) bool { return names[nameOf(block)] })
	for i, block := range typed.Blocks(sent) {
		if names[nameOf(block)] {
			blocks = slices.Insert(blocks, min(i, len(blocks)), block)
		}
	}
	return cty.ListVal(blocks)
}

// Identity tells two resources of one type on one object apart, by the keys that they set.
func (t Type) Identity(state cty.Value) map[string]any {
	identity := map[string]any{"container": containerOf(state)}
	for attribute := range t.Fields {
		var names []string
		if value := state.GetAttr(attribute); value.Type().IsMapType() {
			names = slices.Sorted(maps.Keys(typed.Entries(value)))
		} else if attribute == "env" {
			for _, block := range typed.Blocks(value) {
				names = append(names, nameOf(block))
			}
		}
		identity[attribute] = strings.Join(names, " ")
	}
	return identity
}
