package manifest

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/record"
)

// Unshifted corrects a planned object for list elements that have moved. The provider
// fills what the manifest leaves unset from the same position in the prior object, so
// such an element gets the fields of another. They are unknown instead.
//
//	prior     [{name: a, secret: s}]
//	manifest  [{name: b, configMap: m}]
//	planned   [{name: b, configMap: m, secret: s}]  becomes  secret: (unknown)
func Unshifted(planned cty.Value, written, prior map[string]any) cty.Value {
	return unshifted(planned, written, prior, false)
}

func unshifted(planned cty.Value, written, prior any, moved bool) cty.Value {
	if written == nil && moved {
		return cty.UnknownVal(planned.Type())
	}
	switch w := written.(type) {
	case map[string]any:
		fields := children(planned)
		was, _ := prior.(map[string]any)
		for name, child := range fields {
			if w[name] != nil || planned.Type().IsObjectType() {
				fields[name] = unshifted(child, w[name], was[name], moved)
			}
		}
		if len(fields) > 0 {
			return keyed(planned.Type(), fields)
		}
	case []any:
		list := elements(planned)
		was, _ := prior.([]any)
		if len(list) == 0 || len(list) != len(w) {
			break
		}
		for i, origin := range record.Align(was, w) {
			var before any
			if origin == i {
				before = was[i]
			}
			list[i] = unshifted(list[i], w[i], before, moved || origin != i && i < len(was))
		}
		return sequence(planned.Type(), list)
	}
	return planned
}

// WithUnknownVersion returns an object that differs from the given one, and says nothing new.
func WithUnknownVersion(object cty.Value) cty.Value {
	fields := children(object)
	metadata := children(fields["metadata"])
	version, declared := metadata["resourceVersion"]
	if !declared {
		return cty.DynamicVal
	}
	metadata["resourceVersion"] = cty.UnknownVal(version.Type())
	fields["metadata"] = cty.ObjectVal(metadata)
	return cty.ObjectVal(fields)
}

// DeclaresScalar reports whether an object's type has a scalar field with these names.
// The provider accepts any value there while the manifest sets none.
func DeclaresScalar(of cty.Type, fieldNames []string) bool {
	switch {
	case len(fieldNames) == 0:
		return of.IsPrimitiveType()
	case of.IsTupleType():
		return slices.ContainsFunc(of.TupleElementTypes(), func(element cty.Type) bool { return DeclaresScalar(element, fieldNames) })
	case of.IsListType() || of.IsSetType():
		return DeclaresScalar(of.ElementType(), fieldNames)
	case of.IsMapType():
		return len(fieldNames) > 1 && DeclaresScalar(of.ElementType(), fieldNames[1:])
	}
	return of.IsObjectType() && of.HasAttribute(fieldNames[0]) && DeclaresScalar(of.AttributeType(fieldNames[0]), fieldNames[1:])
}

// ComputedPaths returns the fields that computed_fields leaves to the cluster. Paths
// with an index are not among them, since hiding shifts positions.
func ComputedPaths(state cty.Value) []record.Path {
	fields := state.GetAttr("computed_fields")
	if fields.IsNull() {
		return []record.Path{record.FieldPath("metadata", "annotations"), record.FieldPath("metadata", "labels")}
	}
	var paths []record.Path
	for _, field := range elements(fields) {
		text, _ := read(field).(string)
		traversal, _ := hclsyntax.ParseTraversalAbs([]byte(text), "", hcl.InitialPos)
		var path record.Path
		for _, step := range traversal {
			switch s := step.(type) {
			case hcl.TraverseRoot:
				path = append(path, record.Step{Field: s.Name})
			case hcl.TraverseAttr:
				path = append(path, record.Step{Field: s.Name})
			case hcl.TraverseIndex:
				if s.Key.Type() == cty.String {
					path = append(path, record.Step{Field: s.Key.AsString()})
				}
			}
		}
		if len(path) > 0 && len(path) == len(traversal) {
			paths = append(paths, path)
		}
	}
	return paths
}
