package update

import (
	"maps"
	"slices"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/record"
)

// Drift is a value that another client has set or removed. It holds no value.
type Drift struct {
	Path record.Path
	// Managers are the field managers that own the value. There are none for one that was removed.
	Managers []string
}

// Drifts picks from the changes between the wanted and the shown object those that
// other clients made. Earlier is what was shown before the refresh, or nil.
func (r Resource) Drifts(live, earlier map[string]any, changes []jsondiff.Change) []Drift {
	others := slices.DeleteFunc(ownership.Managers(live), func(m ownership.Manager) bool { return m.Name == r.Manager })
	explained, inLive := r.Evidence(live).Entries, record.NewLocator(live)
	var drifts []Drift
	for _, c := range changes {
		location, value := inLive.Locate(c.Path)
		isExplained := slices.ContainsFunc(explained, func(e record.Entry) bool {
			return e.Digest != matchesNothing && e.Op != record.Reordered && jsondiff.HasPrefix(c.Path, e.Path)
		})
		switch {
		case isExplained || c.Op == record.Reordered:
		case c.Op == record.Removed:
			if value == nil && jsondiff.At(earlier, c.Path) != nil {
				drifts = append(drifts, Drift{Path: c.Path})
			}
		case value != nil:
			// A value that the resource owns too is as it was applied, and the configuration has changed.
			if managers := ownership.Owners(others, live, location); len(managers) > 0 && !r.ownersOf(live).at(live, location).ours.Whole() {
				drifts = append(drifts, Drift{c.Path, managers})
			}
		}
	}
	return drifts
}

// UnshownEdits returns people's edits to the labels and annotations that a manifest
// leaves to the cluster. A key that the manifest sets counts whoever changed it.
func (r Resource) UnshownEdits(live, visible map[string]any, field string) []Drift {
	path := record.FieldPath("metadata", field)
	configured, has := asObject(jsondiff.At(r.Configured, path)), asObject(jsondiff.At(visible, path))
	var changes []jsondiff.Change
	for _, key := range slices.Sorted(maps.Keys(jsondiff.With(has, record.FieldPath(lastApplied), nil))) {
		if !jsondiff.Alike(has[key], configured[key]) {
			changes = append(changes, jsondiff.Change{Path: record.FieldPath("metadata", field, key), Op: record.Changed})
		}
	}
	for _, key := range slices.Sorted(maps.Keys(configured)) {
		if has[key] == nil {
			changes = append(changes, jsondiff.Change{Path: record.FieldPath("metadata", field, key), Op: record.Removed})
		}
	}
	return slices.DeleteFunc(r.Drifts(live, r.Configured, changes), func(d Drift) bool {
		return configured[d.Path.Last().Field] == nil && !slices.ContainsFunc(d.Managers, ownership.IsHandTool)
	})
}

// lastApplied is kubectl's own copy of what it sent, and no edit.
const lastApplied = "kubectl.kubernetes.io/last-applied-configuration"
