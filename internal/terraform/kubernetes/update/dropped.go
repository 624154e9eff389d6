package update

import (
	"slices"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/record"
)

// owningDropped returns the live object with the list elements and atomic values that a forced
// manifest drops taken from the people who own them too. No value changes.
//
// Whoever puts back an element that admission had removed becomes its owner, and whoever edits an
// injection in an atomic list owns the list. An apply would then leave it, though the plan shows it go.
// What another applier or a controller owns stays: to drop an element is how it is handed over.
func (u Update) owningDropped(live map[string]any) map[string]any {
	managers := ownership.Managers(live)
	own := slices.IndexFunc(managers, u.isOwn)
	if u.Style != Manifest || !u.Force || own < 0 {
		return live
	}
	people := slices.DeleteFunc(slices.Clone(managers), func(m ownership.Manager) bool { return m.Applied || !ownership.IsHandTool(m.Name) })
	entries := ownership.Transfer(live, people, managers[own], func(path []ownership.Member, isWhole bool) bool {
		applied := memberAt(u.Applied, path)
		_, isScalar := record.ScalarText(applied)
		return (path[len(path)-1].Key != nil || isWhole && !isScalar) && applied != nil && memberAt(u.Configured, path) == nil
	})
	if entries == nil {
		return live
	}
	return jsondiff.With(live, managedFieldsPath, entries)
}

// memberAt returns what a manifest has where a path of managedFields leads, or nil.
func memberAt(manifest any, path []ownership.Member) any {
	if manifest == nil || len(path) == 0 {
		return manifest
	}
	if path[0].Key == nil {
		return memberAt(asObject(manifest)[path[0].Field], path[1:])
	}
	list, _ := manifest.([]any)
	for _, element := range list {
		if jsondiff.Covers(withDefaultProtocol(element), path[0].Key) {
			return memberAt(element, path[1:])
		}
	}
	return nil
}
