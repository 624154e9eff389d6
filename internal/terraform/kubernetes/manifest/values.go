// Package manifest handles the values of kubernetes_manifest, which have the
// API's own shape: its manifest attribute as the user wrote it, and its object
// attribute with a null for every field of the kind that is not set.
package manifest

import (
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

// Object returns a value as JSON, without what is null or unknown.
func Object(value cty.Value) map[string]any {
	object, _ := read(value).(map[string]any)
	return object
}

func read(value cty.Value) any {
	if value.IsNull() || !value.IsKnown() {
		return nil
	}
	switch of := value.Type(); {
	case of == cty.String:
		return value.AsString()
	case of == cty.Bool:
		return value.True()
	case of == cty.Number:
		return json.Number(value.AsBigFloat().Text('f', -1))
	case isKeyed(of):
		object := map[string]any{}
		for name, child := range value.AsValueMap() {
			if tree := read(child); tree != nil {
				object[name] = tree
			}
		}
		// The provider spells an absent object as one whose every field is null.
		if len(object) == 0 && of.IsObjectType() && value.LengthInt() > 0 {
			return nil
		}
		return object
	}
	list := make([]any, value.LengthInt())
	for i, element := range value.AsValueSlice() {
		if list[i] = read(element); list[i] == nil && element.Type().IsObjectType() {
			list[i] = map[string]any{}
		}
	}
	return list
}

func isKeyed(of cty.Type) bool { return of.IsObjectType() || of.IsMapType() }

func isSequence(of cty.Type) bool { return of.IsListType() || of.IsTupleType() || of.IsSetType() }

// absent is the value of a place about which nothing is known.
var absent = cty.NullVal(cty.DynamicPseudoType)

// children returns the fields of an object or map, and elements those of a list.
func children(value cty.Value) map[string]cty.Value {
	if value.IsNull() || !value.IsKnown() || !isKeyed(value.Type()) || value.LengthInt() == 0 {
		return map[string]cty.Value{}
	}
	return value.AsValueMap()
}

func elements(value cty.Value) []cty.Value {
	if value.IsNull() || !value.IsKnown() || !isSequence(value.Type()) {
		return nil
	}
	return value.AsValueSlice()
}

// Value is the inverse of [Object]: it returns base, changed as little as is
// needed to hold object.
func (s Schema) Value(object map[string]any, base cty.Value) cty.Value { return s.write(object, base) }

func (s Schema) write(want any, base cty.Value) cty.Value {
	if reflect.DeepEqual(read(base), want) {
		return base
	}
	switch v := want.(type) {
	case nil:
		return unset(base.Type())
	case map[string]any:
		return s.writeObject(v, base)
	case []any:
		return s.writeList(v, base)
	case bool:
		return s.typed(cty.BoolVal(v))
	case string:
		return s.typed(cty.StringVal(v))
	}
	return s.typed(convertTo(cty.StringVal(fmt.Sprint(want)), cty.Number))
}

// convertTo converts a value if it can.
func convertTo(value cty.Value, to cty.Type) cty.Value {
	if converted, err := convert.Convert(value, to); err == nil {
		return converted
	}
	return value
}

func unset(of cty.Type) cty.Value {
	if !of.IsObjectType() || len(of.AttributeTypes()) == 0 {
		return cty.NullVal(of)
	}
	attributes := map[string]cty.Value{}
	for name, attributeType := range of.AttributeTypes() {
		attributes[name] = unset(attributeType)
	}
	return cty.ObjectVal(attributes)
}

func (s Schema) writeObject(want map[string]any, base cty.Value) cty.Value {
	of, missing := base.Type(), absent
	if of.IsObjectType() && (base.IsNull() || !base.IsKnown()) {
		base = unset(of)
	}
	had, fields := children(base), map[string]cty.Value{}
	if of.IsMapType() {
		missing = unset(of.ElementType())
	} else {
		for name, child := range had {
			fields[name] = s.member(name).write(want[name], child)
		}
	}
	for name, tree := range want {
		if _, done := fields[name]; done {
			continue
		}
		child, found := had[name]
		if !found {
			child = missing
		}
		fields[name] = s.member(name).write(tree, child)
	}
	return keyed(of, fields)
}

// keyed makes a map if the type is one and the fields allow it, and else an object.
func keyed(like cty.Type, fields map[string]cty.Value) cty.Value {
	switch {
	case !like.IsMapType():
	case len(fields) == 0:
		return cty.MapValEmpty(like.ElementType())
	case cty.CanMapVal(fields):
		return cty.MapVal(fields)
	}
	return cty.ObjectVal(fields)
}

func (s Schema) writeList(want []any, base cty.Value) cty.Value {
	of, missing := base.Type(), absent
	if of.IsListType() {
		missing = unset(of.ElementType())
	}
	had := elements(base)
	has, _ := read(base).([]any)
	list := make([]cty.Value, len(want))
	for i, origin := range jsondiff.Align(s.API, has, want) {
		if origin == record.NoIndex {
			list[i] = s.element().write(want[i], missing)
		} else {
			list[i] = s.element().write(want[i], had[origin])
		}
	}
	return sequence(of, list)
}

// sequence makes a list if the type is one and the elements allow it, and else a tuple.
func sequence(like cty.Type, list []cty.Value) cty.Value {
	switch {
	case !like.IsListType():
	case len(list) == 0:
		return cty.ListValEmpty(like.ElementType())
	case cty.CanListVal(list):
		return cty.ListVal(list)
	}
	return cty.TupleVal(list)
}
