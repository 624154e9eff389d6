package typed

import (
	"reflect"

	"github.com/zclconf/go-cty/cty"
	corev1 "k8s.io/api/core/v1"

	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
)

// APIElements returns the JSON of a list of env or taint blocks.
func APIElements(blocks cty.Value) []any {
	goType := reflect.TypeFor[[]corev1.Taint]()
	if blocks.Type().ElementType().HasAttribute("name") {
		goType = reflect.TypeFor[[]corev1.EnvVar]()
	}
	n := &node{ctyType: blocks.Type()}
	n.fit(attributeOf(blocks.Type()), goType)
	list, _ := n.read(blocks).([]any)
	return list
}

// attributeOf describes an attribute of which only the type is known.
func attributeOf(of cty.Type) wire.Attribute {
	attribute := wire.Attribute{Type: of, Settable: true}
	if of.IsListType() && of.ElementType().IsObjectType() {
		attribute.Nested = &wire.Block{Type: of.ElementType(), Attributes: map[string]wire.Attribute{}}
		for name, nested := range of.ElementType().AttributeTypes() {
			attribute.Nested.Attributes[name] = attributeOf(nested)
		}
	}
	return attribute
}
