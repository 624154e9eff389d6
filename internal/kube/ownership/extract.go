package ownership

import (
	"slices"

	"github.com/hooktrail/hooktrail/record"
)

// Listed reports whether a manager names this very place, and does not merely own a value around it.
func (c Claim) Listed() bool { return len(c.sets) > 0 }

// OwnsItself reports whether a manager has sent this very value, and has not only changed something in it.
func (c Claim) OwnsItself() bool {
	return c.Whole() || slices.ContainsFunc(c.sets, func(set map[string]any) bool { return set["."] != nil })
}

// neverAtomic are objects that clients often send empty, which reads like owning them whole.
var neverAtomic = []string{"metadata", "labels", "annotations", "resources", "securityContext"}

// Member is [Claim.Field] for a field whose value is at hand. It opens the objects that are never atomic.
func (c Claim) Member(name string, value any) Claim {
	if _, isObject := value.(map[string]any); isObject && slices.Contains(neverAtomic, name) {
		return c.Field(name).Opened()
	}
	return c.Field(name)
}

// Extract returns as much of the value at this place as is owned, or nil.
func (c Claim) Extract(value any) any {
	switch {
	case !c.Any():
		return nil
	case c.Whole():
		return value
	}
	switch v := value.(type) {
	case map[string]any:
		object := map[string]any{}
		for name, child := range v {
			if owned := c.Member(name, child).Extract(child); owned != nil {
				object[name] = owned
			}
		}
		return object
	case []any:
		list := []any{}
		for i, element := range c.Elements(v) {
			if owned := element.Extract(v[i]); owned != nil {
				list = append(list, owned)
			}
		}
		return list
	}
	return value
}

// ManagersAt names, once each, the managers that own anything at, below or around a location in the object.
func ManagersAt(managers []Manager, object map[string]any, location record.Location) []string {
	var names []string
	for _, m := range managers {
		if !slices.Contains(names, m.Name) && ClaimOf(m).At(object, location).Any() {
			names = append(names, m.Name)
		}
	}
	return names
}
