package typed

import (
	"encoding/json"
	"maps"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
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

// Configured is [Mapping.Object] for a configuration, in which false, 0 and "" were
// set on purpose. It has the keys of write-only data, without their values.
func (m *Mapping) Configured(config cty.Value) map[string]any {
	object, _ := m.root.readValue(m.foldSecret(config), true).(map[string]any)
	for _, key := range m.writeOnlyKeys(config) {
		data, _ := object[secretData].(map[string]any)
		if data == nil {
			data = map[string]any{}
		}
		data[key], object[secretData] = unknown, data
	}
	return object
}

// WithComputed returns a planned object in which each value that was unknown is the one that the cluster has.
func (m *Mapping) WithComputed(planned, live map[string]any) map[string]any {
	return jsondiff.Diff(m.Schema, planned, live).Apply(planned, func(c *jsondiff.Change) bool { return c.Before == unknown && c.After != nil })
}

// Subject names the object that a state describes.
func (m *Mapping) Subject(state cty.Value) record.Subject {
	text := func(name string) string { return Text(Metadata(state, name)) }
	subject := record.Subject{Namespace: text("namespace"), Name: text("name")}
	subject.APIVersion, subject.Kind = m.Kind.ToAPIVersionAndKind()
	// A state that is being imported has only its ID.
	if id := Text(state.GetAttr("id")); subject.Name == "" && id != "" {
		if namespace, name, found := strings.Cut(id, "/"); found {
			subject.Namespace, subject.Name = namespace, name
		} else {
			subject.Name = id
		}
	}
	if subject.Name == "" {
		subject.GenerateName = text("generate_name")
	}
	return subject
}

func (n *node) read(value cty.Value) any { return n.readValue(value, false) }

func (n *node) readValue(value cty.Value, keepBlanks bool) any {
	switch {
	case !value.IsKnown():
		return unknown
	case value.IsNull():
		return nil
	case n.scalar != nil:
		return n.readAttribute(value, keepBlanks)
	}
	blocks := Blocks(value)
	if len(blocks) == 0 {
		return nil
	}
	if !n.repeated {
		return n.readBlock(blocks[0], keepBlanks)
	}
	list := make([]any, len(blocks))
	for i, block := range blocks {
		list[i] = n.readBlock(block, keepBlanks)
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

func (n *node) readBlock(block cty.Value, keepBlanks bool) any {
	if !block.IsKnown() {
		return unknown
	}
	object := map[string]any{}
	if block.IsNull() {
		return object
	}
	for name, child := range n.children {
		value := child.readValue(block.GetAttr(name), keepBlanks)
		if inline, isObject := value.(map[string]any); isObject && child.field == "" {
			maps.Copy(object, inline)
		} else if value != nil && child.field != "" {
			object[child.field] = value
		}
	}
	return object
}

func (n *node) readAttribute(value cty.Value, keepBlanks bool) any {
	if n.ctyType.IsPrimitiveType() {
		if scalar := n.scalar.toAPI(value); keepBlanks || !record.IsBlank(n.field, scalar) && scalar != json.Number("0") {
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
