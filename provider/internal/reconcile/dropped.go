package reconcile

import (
	"slices"

	"github.com/hooktrail/hooktrail/internal/delta"
	"github.com/hooktrail/hooktrail/record/ownership"
)

// owningDropped returns the live object with the list elements that a forced manifest drops taken
// from the people who own them too, and whether there are any. No value changes.
//
// Whoever puts back an element that admission had removed becomes its owner. An apply would then
// leave the element, or the part of it that the manifest never set, though the plan shows it go.
// What another applier or a controller owns stays: to drop an element is how it is handed over.
func (u Update) owningDropped(live map[string]any) (_ map[string]any, hasAny bool) {
	managers := ownership.Managers(live)
	own := slices.IndexFunc(managers, u.isOwn)
	if u.Style != Manifest || !u.Force || own < 0 {
		return live, false
	}
	people := slices.DeleteFunc(slices.Clone(managers), func(m ownership.Manager) bool { return m.Applied || !ownership.IsHandTool(m.Name) })
	entries := ownership.Transfer(live, people, managers[own], func(element []ownership.Member) bool {
		return hasMember(u.Applied, element) && !hasMember(u.Configured, element)
	})
	if entries == nil {
		return live, false
	}
	return delta.With(live, managedFieldsPath, entries), true
}

// hasMember reports whether a manifest has what a path of managedFields names.
func hasMember(manifest any, path []ownership.Member) bool {
	if manifest == nil || len(path) == 0 {
		return manifest != nil
	}
	if path[0].Key == nil {
		return hasMember(asObject(manifest)[path[0].Field], path[1:])
	}
	list, _ := manifest.([]any)
	return slices.ContainsFunc(list, func(element any) bool {
		return delta.Covers(withDefaultProtocol(element), path[0].Key) && hasMember(element, path[1:])
	})
}
