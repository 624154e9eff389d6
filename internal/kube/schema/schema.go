// Package schema says how the API server treats each part of an object: by which keys it tells the
// elements of a list apart, what it owns as a whole, and which fields it fills with defaults.
package schema

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hooktrail/hooktrail/internal/kube/apitypes"
	"github.com/hooktrail/hooktrail/record"
)

// Schema describes one value. The zero value describes a free-form one, whose lists have no keys.
type Schema struct {
	// Go is the type through which the API server decodes the value, if it has one.
	Go          apitypes.Field
	declaration declaration
}

// declaration is what one source of schemas says of a value. Its methods return nil for what it does not declare.
type declaration interface {
	member(name string) declaration
	element() declaration
	// keys returns the key fields of a list. A set is keyed and has no such fields.
	keys() (fields []string, isKeyed bool)
	isAtomicObject() bool
	// defaultOf returns the default of a field.
	defaultOf(name string) any
	// prunes reports whether a definition leaves no room for a field.
	prunes(name string) bool
}

// Of returns the schema of an object. That of a built-in kind is client-go's. Of any other kind,
// it has the keys that the API server has written into the managedFields of the given versions.
func Of(object map[string]any, otherVersions ...map[string]any) Schema {
	if builtIn := builtInOf(record.SubjectOf(object)); builtIn != nil {
		return Schema{apitypes.RootOf(object), builtIn}
	}
	return Schema{apitypes.RootOf(object), withObjectMeta{observedIn(append(otherVersions, object))}}
}

// Defined returns the schema of a custom resource whose definition has this openAPIV3Schema.
func Defined(object, openAPI map[string]any) Schema {
	return Schema{apitypes.RootOf(object), withObjectMeta{definition(openAPI)}}
}

// Member describes a field of an object, or a value of a map.
func (s Schema) Member(name string) Schema {
	member := Schema{Go: s.Go.Member(name)}
	if s.declaration != nil {
		member.declaration = s.declaration.member(name)
	}
	return member
}

// Element describes the elements of a list.
func (s Schema) Element() Schema {
	element := Schema{Go: s.Go.Member("")}
	if s.declaration != nil {
		element.declaration = s.declaration.element()
	}
	return element
}

// Keys returns the fields that tell a list's elements apart. A set is keyed and has no such fields.
// A list that is not keyed is one value: nothing says that one of its elements is a version of another.
func (s Schema) Keys() (fields []string, isKeyed bool) {
	if s.declaration == nil {
		return nil, false
	}
	return s.declaration.keys()
}

// IsAtomic reports whether the API server owns and replaces the value as a whole.
func (s Schema) IsAtomic(value any) bool {
	switch value.(type) {
	case map[string]any:
		return s.declaration != nil && s.declaration.isAtomicObject()
	case []any:
		_, isKeyed := s.Keys()
		return !isKeyed
	}
	return true
}

// KeyOf returns the key fields of an element, with the defaults that the API server would give them.
// The schema is the element's, and the fields are its list's.
func (s Schema) KeyOf(element any, fields []string) map[string]any {
	object, _ := element.(map[string]any)
	key := make(map[string]any, len(fields))
	for _, name := range fields {
		if value := object[name]; value != nil {
			key[name] = value
		} else if s.declaration != nil && s.declaration.defaultOf(name) != nil {
			key[name] = s.declaration.defaultOf(name)
		}
	}
	return key
}

// Identities returns for each element of a list what makes it the same element in another version of that list:
// its key if the list has keys, and otherwise its content. The content leaves out what the API server may fill in.
func (s Schema) Identities(list []any) []string {
	fields, _ := s.Keys()
	element, identities := s.Element(), make([]string, len(list))
	for i, value := range list {
		var text strings.Builder
		if len(fields) > 0 {
			Schema{}.spell(&text, element.KeyOf(value, fields))
		} else {
			element.spell(&text, value)
		}
		identities[i] = text.String()
	}
	return identities
}

func (s Schema) spell(text *strings.Builder, value any) {
	switch v := value.(type) {
	case map[string]any:
		text.WriteByte('{')
		for _, name := range slices.Sorted(maps.Keys(v)) {
			if v[name] != nil && !s.IsDefault(name, v[name]) {
				text.WriteString(strconv.Quote(name))
				s.Member(name).spell(text, v[name])
			}
		}
		text.WriteByte('}')
	case []any:
		text.WriteString("[" + strings.Join(s.Identities(v), ",") + "]")
	default:
		scalar, _ := record.ScalarText(v)
		text.WriteString(strconv.Quote(scalar))
	}
}

// Fills reports whether the API server gives this object's field a default, if a client leaves it out.
func (s Schema) Fills(name string) bool {
	if s.Go.Struct() != "" && !s.Go.IsCustom() {
		return s.Go.Fills(name)
	}
	return s.declaration != nil && s.declaration.defaultOf(name) != nil
}

// IsDefault reports whether the API server may have made this value of the object's field, if the client left it out.
func (s Schema) IsDefault(name string, value any) bool {
	object, isObject := value.(map[string]any)
	if s.Fills(name) || !isObject {
		return s.Fills(name)
	}
	member := s.Member(name)
	for field, child := range object {
		if child != nil && !member.IsDefault(field, child) {
			return false
		}
	}
	return member.Go.IsAlwaysThere()
}

// At describes what a path leads to.
func (s Schema) At(path record.Path) Schema {
	for _, step := range path {
		if step.IsElement() {
			s = s.Element()
		} else {
			s = s.Member(step.Field)
		}
	}
	return s
}

// Prunes reports whether the API server drops what a client sends at a path, because it does not know a field on the way.
func (s Schema) Prunes(path record.Path) bool {
	for i, step := range path {
		isUnknown := s.Go.Struct() != "" && !s.Go.IsCustom() && s.Go.Member(step.Field).Type == nil
		if !step.IsElement() && (isUnknown || s.declaration != nil && s.declaration.prunes(step.Field)) {
			return true
		}
		s = s.At(path[i : i+1])
	}
	return false
}
