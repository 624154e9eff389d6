package ownership

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// Selector picks members of a field set. isWhole is true of one that has no members of its own.
type Selector func(path []Member, isWhole bool) bool

// Transfer returns the object's managedFields with the selected members taken from some
// managers and given whole to another. It returns nil if those managers own none of them.
func Transfer(object map[string]any, from []Manager, to Manager, selects Selector) []any {
	var taken [][]Member
	from = slices.Clone(from)
	for i, m := range from {
		from[i] = m.Without(func(path []Member, isWhole bool) bool {
			if !selects(path, isWhole) {
				return false
			}
			taken = append(taken, slices.Clone(path))
			return true
		})
	}
	if len(taken) == 0 {
		return nil
	}
	// A set without members stands for the whole value.
	entries := Grant(object, to.Without(func(path []Member, isWhole bool) bool { return !isWhole && selects(path, isWhole) }), taken)
	for _, m := range from {
		entry, _ := entries[m.Index].(map[string]any)
		entry = maps.Clone(entry)
		entry["fieldsV1"], entries[m.Index] = m.Fields, entry
	}
	return entries
}

// Without returns the manager without the selected members. A container that
// held nothing else goes with them, since it would read as owned whole.
func (m Manager) Without(selects Selector) Manager {
	m.Fields = without(m.Fields, nil, selects)
	return m
}

// itself is the member by which a set owns its container.
const itself = "."

func without(set map[string]any, path []Member, selects Selector) map[string]any {
	rest := map[string]any{}
	for name, child := range set {
		var member Member
		if key, isElement := strings.CutPrefix(name, "k:"); !isElement || json.Unmarshal([]byte(key), &member.Key) != nil {
			member.Field = strings.TrimPrefix(name, "f:")
		}
		nested, _ := child.(map[string]any)
		if name != itself && selects(append(path, member), len(nested) == 0) {
			continue
		}
		left := without(nested, append(path, member), selects)
		if _, ownsItself := left[itself]; len(left) == len(nested) || len(left) > 1 || len(left) == 1 && !ownsItself {
			rest[name] = left
		}
	}
	return rest
}
