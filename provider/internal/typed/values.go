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

// stringMap makes a map. If it is empty and so is like, it is like: null and {} differ to Terraform.
func stringMap(entries map[string]cty.Value, like cty.Value) cty.Value {
	switch {
	case len(entries) > 0:
		return cty.MapVal(entries)
	case len(Entries(like)) == 0:
		return like
	}
	return cty.MapValEmpty(cty.String)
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

// WithKeys adds keys to a state's labels or annotations. A provider returns the
// keys that it otherwise leaves out of state only if the state already has them.
func WithKeys(state cty.Value, name string, keys ...string) cty.Value {
	entries := Entries(Metadata(state, name))
	for _, key := range keys {
		if _, found := entries[key]; !found {
			entries[key] = cty.StringVal("")
		}
	}
	if len(entries) == 0 {
		return state
	}
	return WithMetadata(state, name, cty.MapVal(entries))
}

// TakeAnnotation removes an annotation from a state and returns its value. If
// that leaves none, the result is null or empty as it is in like.
func TakeAnnotation(state cty.Value, key string, like cty.Value) (cty.Value, string) {
	entries := Entries(Metadata(state, "annotations"))
	value, found := entries[key]
	delete(entries, key)
	if !found && len(entries) > 0 || !Metadata(state, "annotations").Type().IsMapType() {
		return state, ""
	}
	empty := Metadata(like, "annotations")
	if !empty.IsKnown() || !empty.Type().IsMapType() {
		empty = cty.MapValEmpty(cty.String)
	}
	if state = WithMetadata(state, "annotations", stringMap(entries, empty)); !found {
		return state, ""
	}
	return state, Text(value)
}
