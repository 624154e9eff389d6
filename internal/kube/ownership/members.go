package ownership

import (
	"slices"
	"strconv"
	"strings"
)

// OwnsMoreThan reports whether the manager names a place that the other does not.
func (m Manager) OwnsMoreThan(other Manager) bool { return hasMore(m.Fields, other.Fields) }

func hasMore(set, other map[string]any) bool {
	for member, child := range set {
		inOther, found := other[member].(map[string]any)
		if nested, _ := child.(map[string]any); !found || hasMore(nested, inOther) {
			return true
		}
	}
	return false
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// Pointer returns the JSON pointer, from the object's root, at which the manager's
// entry names a field. A patch that adds {} there makes the manager its owner.
func (m Manager) Pointer(fieldNames ...string) string {
	var pointer strings.Builder
	pointer.WriteString("/metadata/managedFields/" + strconv.Itoa(m.Index) + "/fieldsV1")
	for _, name := range fieldNames {
		pointer.WriteString("/f:" + pointerEscapes.Replace(name))
	}
	return pointer.String()
}

// FieldNames returns, sorted, the fields at this place that a manager names.
func (c Claim) FieldNames() []string {
	var names []string
	for _, set := range c.sets {
		for member := range set {
			if name, isField := strings.CutPrefix(member, "f:"); isField {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
