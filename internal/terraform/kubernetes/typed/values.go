package typed

import "github.com/zclconf/go-cty/cty"

// With returns an object with one attribute replaced.
func With(object cty.Value, name string, value cty.Value) cty.Value {
	attributes := object.AsValueMap()
	attributes[name] = value
	return cty.ObjectVal(attributes)
}

// Entries returns a copy of a map's entries, which is empty for a null or unknown map.
func Entries(value cty.Value) map[string]cty.Value {
	if value.IsNull() || !value.IsKnown() || value.LengthInt() == 0 {
		return map[string]cty.Value{}
	}
	return value.AsValueMap()
}

// Text returns a string's value, or "" for a null or unknown one.
func Text(value cty.Value) string {
	if value.IsNull() || !value.IsKnown() {
		return ""
	}
	return value.AsString()
}

// StringMap makes a map of strings, which may be empty.
func StringMap(entries map[string]cty.Value) cty.Value {
	if len(entries) == 0 {
		return cty.MapValEmpty(cty.String)
	}
	return cty.MapVal(entries)
}

// Metadata returns an attribute of a state's metadata block, or null if there is no such block.
func Metadata(state cty.Value, name string) cty.Value {
	blocks := Blocks(state.GetAttr("metadata"))
	if len(blocks) == 0 || !blocks[0].Type().HasAttribute(name) {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	return blocks[0].GetAttr(name)
}

// WithMetadata replaces an attribute of a state's metadata block, or makes that
// block: a state that is being imported has none yet.
func WithMetadata(state cty.Value, name string, value cty.Value) cty.Value {
	metadata := state.GetAttr("metadata")
	block := Null(metadata.Type().ElementType())
	if blocks := Blocks(metadata); len(blocks) > 0 {
		block = blocks[0]
	}
	return With(state, "metadata", cty.ListVal([]cty.Value{With(block, name, value)}))
}

// Null returns an object of the type with every attribute null.
func Null(objectType cty.Type) cty.Value {
	attributes := map[string]cty.Value{}
	for name, attributeType := range objectType.AttributeTypes() {
		attributes[name] = cty.NullVal(attributeType)
	}
	return cty.ObjectVal(attributes)
}

// KnownOrPrior returns a planned state in which each value that the configuration
// does not know yet is as it was. What the provider has yet to compute is null.
func KnownOrPrior(planned, prior, config cty.Value) cty.Value {
	if config.IsWhollyKnown() {
		return cty.UnknownAsNull(planned)
	}
	known, _ := cty.Transform(planned, func(path cty.Path, value cty.Value) (cty.Value, error) {
		if value.IsKnown() {
			return value, nil
		}
		if was, err := path.Apply(prior); err == nil && was.Type().Equals(value.Type()) {
			return was, nil
		}
		return cty.NullVal(value.Type()), nil
	})
	return known
}
