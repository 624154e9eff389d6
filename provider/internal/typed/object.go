package typed

import (
	"encoding/json"
	"maps"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/record"
)

// unknown stands in a JSON tree for a value that is not known until apply. It
// equals nothing that a cluster holds, and counts as set.
const unknown = "\x00unknown"

// Object returns the JSON of the object that a state, plan or configuration
// describes. Blank attributes are left out, since state has them for every
// field that the object lacks.
func (m *Mapping) Object(state cty.Value) map[string]any {
	object, _ := m.root.read(m.foldSecret(state)).(map[string]any)
	return object
}

// Subject names the object that a state describes.
func (m *Mapping) Subject(object map[string]any) record.Subject {
	subject := record.SubjectOf(object)
	subject.APIVersion, subject.Kind = m.Kind.ToAPIVersionAndKind()
	return subject
}

func (n *node) read(value cty.Value) any {
	switch {
	case !value.IsKnown():
		return unknown
	case value.IsNull():
		return nil
	case n.scalar != nil:
		return n.readAttribute(value)
	}
	blocks := Blocks(value)
	if len(blocks) == 0 {
		return nil
	}
	if !n.repeated {
		return n.readBlock(blocks[0])
	}
	list := make([]any, len(blocks))
	for i, block := range blocks {
		list[i] = n.readBlock(block)
	}
	return list
}

// Blocks returns the objects of a nested block.
func Blocks(value cty.Value) []cty.Value {
	switch {
	case value.IsNull() || !value.IsKnown():
		return nil
	case value.Type().IsObjectType():
		return []cty.Value{value}
	}
	return value.AsValueSlice()
}

func (n *node) readBlock(block cty.Value) any {
	if !block.IsKnown() {
		return unknown
	}
	object := map[string]any{}
	if block.IsNull() {
		return object
	}
	for name, child := range n.children {
		value := child.read(block.GetAttr(name))
		if inline, isObject := value.(map[string]any); isObject && child.field == "" {
			maps.Copy(object, inline)
		} else if value != nil && child.field != "" {
			object[child.field] = value
		}
	}
	return object
}

func (n *node) readAttribute(value cty.Value) any {
	if n.ctyType.IsPrimitiveType() {
		if scalar := n.scalar.toAPI(value); !record.IsBlank(n.field, scalar) && scalar != json.Number("0") {
			return scalar
		}
		return nil
	}
	if value.LengthInt() == 0 {
		return nil
	}
	if n.ctyType.IsMapType() {
		object := map[string]any{}
		for key, element := range value.AsValueMap() {
			if !element.IsNull() {
				object[key] = n.readElement(element)
			}
		}
		return object
	}
	var list []any
	for _, element := range value.AsValueSlice() {
		list = append(list, n.readElement(element))
	}
	return list
}

func (n *node) readElement(element cty.Value) any {
	switch {
	case !element.IsKnown():
		return unknown
	case element.IsNull():
		return "" // The provider's reading of an empty string in a list.
	}
	return n.scalar.toAPI(element)
}
