package manifest

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/kube/schema"
)

// Schema is the type that the provider gives to a kind, or to a part of one. The zero value is
// that of a free-form part, where each value has a type of its own.
type Schema struct {
	declared cty.Type
	// API is the API server's schema of the same value.
	API schema.Schema
}

// SchemaOf takes the schema from the object that the provider plans for a manifest that sets nothing but a name.
func SchemaOf(planned cty.Value, api schema.Schema) Schema { return Schema{planned.Type(), api} }

// isStruct reports whether the schema names an object's fields. That is not so for a map or a free-form object.
func (s Schema) isStruct() bool { return s.declared.IsObjectType() }

func (s Schema) member(name string) Schema {
	member := Schema{API: s.API.Member(name)}
	switch {
	case s.isStruct() && s.declared.HasAttribute(name):
		member.declared = s.declared.AttributeType(name)
	case s.declared.IsMapType():
		member.declared = s.declared.ElementType()
	}
	return member
}

func (s Schema) element() Schema {
	element := Schema{API: s.API.Element()}
	switch {
	case s.declared.IsListType() || s.declared.IsSetType():
		element.declared = s.declared.ElementType()
	case s.declared.IsTupleType() && s.declared.Length() > 0:
		// The provider declares a list whose elements have a free-form part as a tuple of one.
		element.declared = s.declared.TupleElementType(0)
	}
	return element
}

// DeclaresScalar reports whether the kind has a scalar field with these names.
// The provider accepts any value there while the manifest sets none.
func (s Schema) DeclaresScalar(fieldNames []string) bool {
	isField := false
	for _, name := range fieldNames {
		for isSequence(s.declared) {
			s = s.element()
		}
		s, isField = s.member(name), s.isStruct()
	}
	return isField && s.declared.IsPrimitiveType()
}

// Sent returns the JSON of a manifest without the keys that the provider never sends. It refuses
// a key that the schema lacks, except in the elements of a list, where it drops it in silence.
func (s Schema) Sent(manifest cty.Value) map[string]any {
	object, _ := s.sent(read(manifest)).(map[string]any)
	return object
}

// sent edits the tree in place.
func (s Schema) sent(tree any) any {
	switch container := tree.(type) {
	case map[string]any:
		for name, child := range container {
			if s.isStruct() && !s.declared.HasAttribute(name) {
				delete(container, name)
			} else {
				s.member(name).sent(child)
			}
		}
	case []any:
		for _, element := range container {
			s.element().sent(element)
		}
	}
	return tree
}

// typed converts a scalar to the declared type if it can, as the provider does with a port that may be a name.
func (s Schema) typed(scalar cty.Value) cty.Value {
	if !s.declared.IsPrimitiveType() {
		return scalar
	}
	return convertTo(scalar, s.declared)
}
