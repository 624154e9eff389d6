package injection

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
func (e Explanation) Drifts(earlier map[string]any, changes []*jsondiff.Change) []Drift {
	othersAt := ownership.ByManager(e.Schema, slices.DeleteFunc(ownership.Managers(e.Live), e.Resource.IsOwn), e.Live)
	owners, inLive, inEarlier := e.Owners().In(e.Live), record.NewLocator(e.Live), record.NewLocator(earlier)
	isInjected := map[string]bool{}
	for _, c := range e.All.Changes {
		// The elements that a controller has added to a list leave the rest of it free to drift.
		_, was := inEarlier.Locate(c.Path)
		isInjected[c.ID] = !c.IsAtomicList() || earlier == nil || jsondiff.Covers(c.Before, was)
	}
	var drifts []Drift
	for _, c := range changes {
		location, value := inLive.Locate(c.Path)
		switch _, was := inEarlier.Locate(c.Path); {
		case isInjected[c.ID] || c.Op == record.Reordered:
		case c.Op == record.Removed:
			if value == nil && was != nil {
				drifts = append(drifts, Drift{Path: c.Path})
			}
		// A value that the resource owns too is as it was applied, and the configuration has changed.
		case value != nil && !owners.At(location).Ours.Whole():
			if managers := ownership.Names(othersAt(location)); managers != nil {
				drifts = append(drifts, Drift{c.Path, managers})
			}
		}
	}
	return drifts
}

// UnshownEdits returns people's edits to the labels or annotations that a manifest
// leaves to the cluster. A key that the manifest sets counts whoever changed it.
func (e Explanation) UnshownEdits(visible map[string]any, field string) []Drift {
	path, configured := record.FieldPath("metadata", field), e.Resource.Configured
	keys, _ := jsondiff.At(configured, path).(map[string]any)
	has, _ := jsondiff.At(visible, path).(map[string]any)
	has = maps.Clone(has)
	delete(has, lastApplied)
	changes := jsondiff.Diff(e.Schema, jsondiff.With(nil, path, keys), jsondiff.With(nil, path, has)).Changes
	changes = slices.DeleteFunc(changes, func(c *jsondiff.Change) bool {
		return len(c.Path) <= len(path) || jsondiff.Covers(c.After, c.Before) && c.Before != nil
	})
	return slices.DeleteFunc(e.Drifts(configured, changes), func(d Drift) bool {
		return keys[d.Path.Last().Field] == nil && !slices.ContainsFunc(d.Managers, ownership.IsHandTool)
	})
}

// lastApplied is kubectl's own copy of what it sent, and no edit.
const lastApplied = "kubectl.kubernetes.io/last-applied-configuration"
