package manifest

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/record"
)

// unreportedMetadata is what the provider leaves out of the object attribute, beside the status.
var unreportedMetadata = []string{"uid", "creationTimestamp", "resourceVersion", "generation", "selfLink", "managedFields"}

// Reported returns the part of a live object that the provider puts into state. It shares values with the object.
func Reported(live map[string]any) map[string]any {
	object := maps.Clone(live)
	metadata, _ := live["metadata"].(map[string]any)
	metadata = maps.Clone(metadata)
	maps.DeleteFunc(metadata, func(name string, _ any) bool { return slices.Contains(unreportedMetadata, name) })
	object["metadata"] = metadata
	delete(object, "status")
	return object
}

// Holds reports whether an object attribute has exactly this JSON. A number equals its text only where the schema, and
// not the value, gives the type, as for a port that may be a name.
func Holds(value cty.Value, object map[string]any, hasFixedType func(record.Path) bool) bool {
	return holds(value, object, nil, hasFixedType)
}

func holds(value cty.Value, tree any, path record.Path, hasFixedType func(record.Path) bool) bool {
	if tree == nil {
		return read(value) == nil
	}
	if value.IsNull() || !value.IsKnown() {
		return false
	}
	switch t := tree.(type) {
	case map[string]any:
		fields := children(value)
		for name, child := range t {
			if _, isThere := fields[name]; !isThere && child != nil {
				return false
			}
		}
		for name, field := range fields {
			if !holds(field, t[name], append(path, record.Step{Field: name}), hasFixedType) {
				return false
			}
		}
		return isKeyed(value.Type())
	case []any:
		within := append(slices.Clip(path), record.Step{Key: record.ByContent})
		return isSequence(value.Type()) && slices.EqualFunc(elements(value), t, func(element cty.Value, child any) bool {
			return holds(element, child, within, hasFixedType)
		})
	}
	stored := read(value)
	have, isScalar := record.ScalarText(stored)
	want, _ := record.ScalarText(tree)
	_, isString := tree.(string)
	return isScalar && have == want && (isString == (value.Type() == cty.String) || hasFixedType(path))
}

// HasSchemaOf reports whether an object attribute was typed by the same schema as a sample, which is of its kind. The provider gives a
// declared object a null for each field that is not set, so two that differ in their fields, and have no null, are free-form.
func HasSchemaOf(value, sample cty.Value) bool {
	switch {
	case value.IsNull() || sample.IsNull():
		return true
	case value.Type().IsObjectType() && sample.Type().IsObjectType():
		fields, others := children(value), children(sample)
		isSame := len(fields) == len(others)
		for name, field := range fields {
			other, isShared := others[name]
			if isShared && !HasSchemaOf(field, other) {
				return false
			}
			isSame = isSame && isShared
		}
		return isSame || !hasUnset(fields) && !hasUnset(others)
	}
	samples := elements(sample)
	return len(samples) == 0 || !slices.ContainsFunc(elements(value), func(element cty.Value) bool { return !HasSchemaOf(element, samples[0]) })
}

func hasUnset(fields map[string]cty.Value) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(fields)), func(field cty.Value) bool { return read(field) == nil })
}
