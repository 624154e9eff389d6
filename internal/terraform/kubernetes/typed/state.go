package typed

import (
	"reflect"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/schema"
	"github.com/hooktrail/hooktrail/record"
)

// State is the inverse of [Mapping.Object]: it returns base, changed as little
// as is needed to describe object. What base lacks is taken from the others as
// they spell it. The object may have values in the spelling of the API too.
func (m *Mapping) State(object map[string]any, base cty.Value, others ...cty.Value) cty.Value {
	// The state of an imported Secret has its binary values in data, and a plain plan leaves them there.
	if m.Kind.Kind == "Secret" && reflect.DeepEqual(m.Object(base), object) {
		return base
	}
	sources := append([]cty.Value{base}, others...)
	folded := make([]cty.Value, len(sources))
	for i, source := range sources {
		folded[i] = m.foldSecret(source)
	}
	return m.unfoldSecret(m.root.writeBlock(m.Schema, object, folded), sources)
}

// write returns the value that reads as want. Of the sources, the first is the
// base, whose unmapped attributes are kept; there is always one.
func (n *node) write(s schema.Schema, want any, sources []cty.Value) cty.Value {
	base := sources[0]
	if reflect.DeepEqual(n.read(base), want) {
		return base
	}
	if n.scalar != nil {
		return n.writeAttribute(want, sources)
	}
	var blocks []cty.Value
	if list, isList := want.([]any); isList {
		blocks = n.writeBlocks(s, list, sources)
	} else if object, isObject := want.(map[string]any); isObject {
		var firsts []cty.Value
		for _, source := range sources {
			if found := Blocks(source); len(found) > 0 {
				firsts = append(firsts, found[0])
			}
		}
		blocks = []cty.Value{n.writeBlock(s, object, firsts)}
	}
	return sequence(n.ctyType, blocks)
}

// writeBlocks finds each element's origins in the sources, and writes it from them.
func (n *node) writeBlocks(s schema.Schema, want []any, sources []cty.Value) []cty.Value {
	origins := make([][]cty.Value, len(want))
	for _, source := range sources {
		blocks := Blocks(source)
		has, _ := n.read(source).([]any)
		for i, origin := range jsondiff.Align(s, has, want) {
			if origin != record.NoIndex {
				origins[i] = append(origins[i], blocks[origin])
			}
		}
	}
	blocks := make([]cty.Value, len(want))
	for i, element := range want {
		if object, isObject := element.(map[string]any); isObject {
			blocks[i] = n.writeBlock(s.Element(), object, origins[i])
		} else {
			blocks[i] = cty.UnknownVal(n.ctyType.ElementType())
		}
	}
	return blocks
}

func (n *node) writeBlock(s schema.Schema, want map[string]any, sources []cty.Value) cty.Value {
	sources = slices.DeleteFunc(slices.Clone(sources), func(source cty.Value) bool { return source.IsNull() || !source.IsKnown() })
	if len(sources) == 0 {
		sources = []cty.Value{n.blankBlock()}
	}
	attributes := sources[0].AsValueMap()
	for name, child := range n.children {
		nested := make([]cty.Value, len(sources))
		for i, source := range sources {
			nested[i] = source.GetAttr(name)
		}
		if child.field != "" {
			attributes[name] = child.write(s.Member(child.field), want[child.field], nested)
		} else if blocks := Blocks(nested[0]); len(blocks) > 0 {
			attributes[name] = sequence(child.ctyType, []cty.Value{child.writeBlock(s, want, blocks[:1])})
		}
	}
	return cty.ObjectVal(attributes)
}

func (n *node) blankBlock() cty.Value {
	blockType := n.ctyType
	if !blockType.IsObjectType() {
		blockType = blockType.ElementType()
	}
	attributes := map[string]cty.Value{}
	for name, attributeType := range blockType.AttributeTypes() {
		attributes[name] = blank(attributeType)
	}
	return cty.ObjectVal(attributes)
}

func (n *node) writeAttribute(want any, sources []cty.Value) cty.Value {
	if want == nil && n.computed && !slices.ContainsFunc(sources[1:], isEmptyMap) {
		// No plan minds a computed value, unless it is configured as {}, and outputs may need it.
		return sources[0]
	}
	for _, source := range sources[1:] {
		// A null map or list would show as "+ {}" in the next update: a refresh always makes it empty.
		if value := n.read(source); jsondiff.Covers(value, want) && jsondiff.Covers(want, value) && (!source.IsNull() || n.ctyType.IsPrimitiveType()) {
			return source
		}
	}
	switch v := want.(type) {
	case nil:
		return blank(n.ctyType)
	case []any:
		elements := make([]cty.Value, len(v))
		for i, element := range v {
			elements[i] = n.writeElement(element, nil)
		}
		return sequence(n.ctyType, elements)
	case map[string]any:
		if len(v) == 0 {
			return blank(n.ctyType)
		}
		elements := make(map[string]cty.Value, len(v))
		for key, element := range v {
			elements[key] = n.writeElement(element, atKey(sources, key))
		}
		return cty.MapVal(elements)
	}
	return n.scalar.fromAPI(want)
}

func isEmptyMap(value cty.Value) bool {
	return value.Type().IsMapType() && value.IsKnown() && !value.IsNull() && value.LengthInt() == 0
}

func (n *node) writeElement(want any, sources []cty.Value) cty.Value {
	for _, source := range sources {
		if jsondiff.Covers(n.readElement(source), want) {
			return source
		}
	}
	if want == unknown {
		return cty.UnknownVal(n.ctyType.ElementType())
	}
	return n.scalar.fromAPI(want)
}

// atKey returns the values that the maps have for a key.
func atKey(sources []cty.Value, key string) []cty.Value {
	var found []cty.Value
	for _, source := range sources {
		if source.IsKnown() && !source.IsNull() && source.HasIndex(cty.StringVal(key)).True() {
			found = append(found, source.Index(cty.StringVal(key)))
		}
	}
	return found
}

// sequence makes a list, a set or a single block.
func sequence(of cty.Type, elements []cty.Value) cty.Value {
	switch {
	case len(elements) == 0:
		return blank(of)
	case of.IsListType():
		return cty.ListVal(elements)
	case of.IsSetType():
		return cty.SetVal(elements)
	}
	return elements[0]
}

// blank returns what the provider has in state for a field that is not set.
func blank(of cty.Type) cty.Value {
	switch {
	case of == cty.String:
		return cty.StringVal("")
	case of == cty.Bool:
		return cty.False
	case of == cty.Number:
		return cty.Zero
	case of.IsListType():
		return cty.ListValEmpty(of.ElementType())
	case of.IsSetType():
		return cty.SetValEmpty(of.ElementType())
	case of.IsMapType():
		return cty.MapValEmpty(of.ElementType())
	}
	return cty.NullVal(of)
}
