package ownership

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// Transfer returns the object's managedFields with the selected list elements taken from some
// managers and given whole to another. It returns nil if those managers own none of them.
func Transfer(object map[string]any, from []Manager, to Manager, selects func(element []Member) bool) []any {
	var taken [][]Member
	from = slices.Clone(from)
	for i, m := range from {
		from[i].Fields = withoutElements(m.Fields, nil, func(element []Member) bool {
			if !selects(element) {
				return false
			}
			taken = append(taken, slices.Clone(element))
			return true
		})
	}
	if len(taken) == 0 {
		return nil
	}
	// A set without members stands for the whole element.
	to.Fields = withoutElements(to.Fields, nil, selects)
	entries := Grant(object, to, taken)
	for _, m := range from {
		entry, _ := entries[m.Index].(map[string]any)
		entry = maps.Clone(entry)
		entry["fieldsV1"], entries[m.Index] = m.Fields, entry
	}
	return entries
}

func withoutElements(set map[string]any, path []Member, selects func([]Member) bool) map[string]any {
	rest := map[string]any{}
	for name, child := range set {
		var member Member
		if key, isElement := strings.CutPrefix(name, "k:"); !isElement || json.Unmarshal([]byte(key), &member.Key) != nil {
			member.Field = strings.TrimPrefix(name, "f:")
		}
		if member.Key != nil && selects(append(path, member)) {
			continue
		}
		// A set that has lost all its members would read like owning the value whole.
		nested, _ := child.(map[string]any)
		if left := withoutElements(nested, append(path, member), selects); len(left) > 0 || len(nested) == 0 {
			rest[name] = left
		}
	}
	return rest
}
