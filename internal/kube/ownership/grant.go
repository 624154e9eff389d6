package ownership

import (
	"encoding/json"
	"maps"
	"slices"
)

// Member is one step of a managedFields path: a field's name, or else the key of a list element.
type Member struct {
	Field string
	Key   map[string]any
}

// name returns the member's name in a field set, such as f:data or k:{"name":"app"}.
func (m Member) name() string {
	if m.Key == nil {
		return "f:" + m.Field
	}
	key, _ := json.Marshal(m.Key) // Scalars always encode, and in the order of their names.
	return "k:" + string(key)
}

// Equal reports whether two members name the same field or element.
func (m Member) Equal(other Member) bool { return m.name() == other.name() }

// Grant returns the object's managedFields with each path added to the manager's entry.
func Grant(object map[string]any, m Manager, paths [][]Member) []any {
	metadata, _ := object["metadata"].(map[string]any)
	entries, _ := metadata["managedFields"].([]any)
	entries = slices.Clone(entries)
	entry, _ := entries[m.Index].(map[string]any)
	entry, set := maps.Clone(entry), m.Fields
	for _, path := range paths {
		set = withMember(set, path)
	}
	entry["fieldsV1"], entries[m.Index] = set, entry
	return entries
}

func withMember(set map[string]any, path []Member) map[string]any {
	result := map[string]any{}
	maps.Copy(result, set)
	if len(path) == 0 {
		return result
	}
	name := path[0].name()
	nested, _ := set[name].(map[string]any)
	result[name] = withMember(nested, path[1:])
	return result
}
