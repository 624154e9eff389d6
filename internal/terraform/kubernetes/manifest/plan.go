package manifest

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
)

// Unshifted corrects a planned object for list elements that have moved. The provider fills what the manifest
// leaves unset from the same position in the prior object, so such an element gets the defaults of another.
// The update does not send those, so they are unknown instead, unless the element has the same of its own.
//
//	prior     [{port: 80, targetPort: 80, protocol: TCP}, {port: 90, targetPort: 90, protocol: TCP}]
//	manifest  [{port: 90}]
//	planned   [{port: 90, targetPort: 80, protocol: TCP}]  becomes  targetPort: (unknown)
func (s Schema) Unshifted(planned cty.Value, written, prior map[string]any) cty.Value {
	return s.unshifted(planned, written, prior)
}

// unshifted is given the value that the same element had before, wherever it stood.
func (s Schema) unshifted(planned cty.Value, written, own any) cty.Value {
	switch w := written.(type) {
	case nil:
		if planned.IsKnown() && !planned.IsNull() && planned.Type().IsObjectType() {
			return s.unshifted(planned, map[string]any{}, own)
		}
		if !jsondiff.Equal(read(planned), own) {
			return cty.UnknownVal(planned.Type())
		}
	case map[string]any:
		fields := children(planned)
		was, _ := own.(map[string]any)
		for name, child := range fields {
			if w[name] != nil || planned.Type().IsObjectType() {
				fields[name] = s.member(name).unshifted(child, w[name], was[name])
			}
		}
		if len(fields) > 0 {
			return keyed(planned.Type(), fields)
		}
	case []any:
		list := elements(planned)
		was, _ := own.([]any)
		if len(list) == 0 || len(list) != len(w) {
			break
		}
		for i, carried := range jsondiff.WithCarried(s.API, w, was) {
			list[i] = s.element().unshifted(list[i], w[i], carried)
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
