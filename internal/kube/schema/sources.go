package schema

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/client-go/applyconfigurations"
	"k8s.io/client-go/kubernetes/scheme"
	smd "sigs.k8s.io/structured-merge-diff/v6/schema"

	"github.com/hooktrail/hooktrail/record"
)

// builtIn is a type in client-go's schema for server-side apply.
type builtIn struct {
	schema *smd.Schema
	atom   smd.Atom
}

var (
	typeConverter = sync.OnceValue(func() managedfields.TypeConverter { return applyconfigurations.NewTypeConverter(scheme.Scheme) })
	// builtInKinds holds the declaration of each kind that client-go knows.
	builtInKinds sync.Map
)

func builtInOf(subject record.Subject) declaration {
	kind := subject.APIVersion + " " + subject.Kind
	if known, found := builtInKinds.Load(kind); found {
		d, _ := known.(declaration)
		return d
	}
	empty := &unstructured.Unstructured{Object: map[string]any{"apiVersion": subject.APIVersion, "kind": subject.Kind}}
	if !scheme.Scheme.Recognizes(empty.GroupVersionKind()) {
		return nil
	}
	value, err := typeConverter().ObjectToTyped(empty)
	if err != nil {
		return nil
	}
	d := builtIn{schema: value.Schema()}.resolve(value.TypeRef())
	builtInKinds.Store(kind, d)
	return d
}

func (b builtIn) resolve(reference smd.TypeRef) declaration {
	atom, found := b.schema.Resolve(reference)
	if !found {
		return nil
	}
	return builtIn{b.schema, atom}
}

func (b builtIn) member(name string) declaration {
	if b.atom.Map == nil {
		return nil
	}
	if field, isField := b.atom.FindField(name); isField {
		return b.resolve(field.Type)
	}
	return b.resolve(b.atom.Map.ElementType)
}

func (b builtIn) element() declaration {
	if b.atom.List == nil {
		return nil
	}
	return b.resolve(b.atom.List.ElementType)
}

func (b builtIn) keys() (fields []string, isKeyed bool) {
	if b.atom.List == nil || b.atom.List.ElementRelationship != smd.Associative {
		return nil, false
	}
	return b.atom.Keys, true
}

func (b builtIn) isAtomicObject() bool {
	return b.atom.Map != nil && b.atom.Map.ElementRelationship == smd.Atomic
}

func (b builtIn) defaultOf(name string) any {
	if b.atom.Map == nil {
		return nil
	}
	field, _ := b.atom.FindField(name)
	return field.Default
}

func (builtIn) prunes(string) bool { return false }

// withObjectMeta is a kind that client-go does not know. Its metadata is that of every object.
type withObjectMeta struct{ declaration }

func (w withObjectMeta) member(name string) declaration {
	if name == "metadata" {
		return builtInOf(record.Subject{APIVersion: "v1", Kind: "ConfigMap"}).member(name)
	}
	return w.declaration.member(name)
}

func (w withObjectMeta) prunes(name string) bool {
	return name != "metadata" && w.declaration.prunes(name)
}

// definition is a part of a CustomResourceDefinition's openAPIV3Schema.
type definition map[string]any

func (d definition) nested(keyword string) definition {
	nested, _ := d[keyword].(map[string]any)
	return nested
}

func (d definition) member(name string) declaration {
	if property := d.nested("properties").nested(name); property != nil {
		return property
	}
	return d.nested("additionalProperties")
}

func (d definition) element() declaration { return d.nested("items") }

func (d definition) keys() (fields []string, isKeyed bool) {
	names, _ := d["x-kubernetes-list-map-keys"].([]any)
	for _, name := range names {
		text, _ := name.(string)
		fields = append(fields, text)
	}
	return fields, d["x-kubernetes-list-type"] == "map" || d["x-kubernetes-list-type"] == "set"
}

func (d definition) isAtomicObject() bool { return d["x-kubernetes-map-type"] == "atomic" }

func (d definition) defaultOf(name string) any { return d.nested("properties").nested(name)["default"] }

func (d definition) prunes(name string) bool {
	isOpen := d["additionalProperties"] != nil || d["x-kubernetes-preserve-unknown-fields"] == true || d["x-kubernetes-embedded-resource"] == true
	return d["type"] == "object" && !isOpen && d.nested("properties")[name] == nil
}

// IsIntOrString reports whether a definition declares the value as an integer or a string, as it does each quantity.
func (s Schema) IsIntOrString() bool {
	d, _ := s.declaration.(definition)
	return d["x-kubernetes-int-or-string"] == true
}

// observed holds the field sets that managedFields has for a value. They show the keys of each list of which a client
// owns an element. That serves those who may not read definitions, as the recorder may not.
type observed []map[string]any

func observedIn(objects []map[string]any) observed {
	var sets observed
	for _, object := range objects {
		metadata, _ := object["metadata"].(map[string]any)
		entries, _ := metadata["managedFields"].([]any)
		for _, entry := range entries {
			fields, _ := entry.(map[string]any)
			if set, isSet := fields["fieldsV1"].(map[string]any); isSet {
				sets = append(sets, set)
			}
		}
	}
	return sets
}

func (o observed) member(name string) declaration {
	var sets observed
	for _, set := range o {
		if nested, found := set["f:"+name].(map[string]any); found {
			sets = append(sets, nested)
		}
	}
	return sets
}

// element merges the sets of all elements, so that looking into one does not cost as much as looking into all.
func (o observed) element() declaration {
	merged := map[string]any{}
	for _, set := range o {
		for member, nested := range set {
			if strings.HasPrefix(member, "k:") {
				mergeInto(merged, nested)
			}
		}
	}
	return observed{merged}
}

// mergeInto keeps one element's key for each list, which is all that it takes to know the key's fields.
func mergeInto(merged map[string]any, value any) {
	set, _ := value.(map[string]any)
	for member, nested := range set {
		if !strings.HasPrefix(member, "f:") {
			for known := range merged {
				if known != "." && member != "." {
					member = known
				}
			}
		}
		into, isKnown := merged[member].(map[string]any)
		if !isKnown {
			into = map[string]any{}
			merged[member] = into
		}
		mergeInto(into, nested)
	}
}

func (o observed) keys() (fields []string, isKeyed bool) {
	for _, set := range o {
		for member := range set {
			var key map[string]any
			if text, isElement := strings.CutPrefix(member, "k:"); isElement && json.Unmarshal([]byte(text), &key) == nil {
				return slices.Sorted(maps.Keys(key)), true
			}
			if strings.HasPrefix(member, "v:") {
				return nil, true
			}
		}
	}
	return nil, false
}

func (observed) isAtomicObject() bool { return false }

func (observed) defaultOf(string) any { return nil }

func (observed) prunes(string) bool { return false }
