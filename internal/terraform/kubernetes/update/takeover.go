package update

import (
	"slices"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/apitypes"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/record"
)

// A configuration may take over an injected field with the value that it has. No
// value changes, so neither the recorder nor the API server would notice. The memory
// does, but a plain apply erases that. So the write itself says it.

// withTakeovers returns a typed resource's target with those fields out of the record, and owned by the resource.
func (d *draft) withTakeovers(target map[string]any) map[string]any {
	if target = jsondiff.With(target, recordPath, d.recordToSubmit()); len(d.takenOver) == 0 {
		return target
	}
	managers := ownership.Managers(d.live)
	own := slices.IndexFunc(managers, d.isOwn)
	var paths [][]ownership.Member
	for _, c := range d.takenOver {
		if jsondiff.Covers(c.After, jsondiff.At(target, c.Path)) && d.ownersOf(d.live).at(d.live, c.Location).nobody() {
			paths = append(paths, membersOf(d.live, c.Location))
		}
	}
	if own < 0 || len(paths) == 0 {
		return target
	}
	return jsondiff.With(target, managedFieldsPath, ownership.Grant(d.live, managers[own], paths))
}

// recordToSubmit returns the value of the annotation without the entries that are taken over, or nil.
// A copy of another object's record is there for just as long as the configuration sets it.
func (d *draft) recordToSubmit() any {
	stored, err := d.recordOf(d.live)
	location, text := record.NewLocator(d.live).Locate(recordPath)
	switch configured := jsondiff.At(d.Configured, recordPath); {
	case configured != nil:
		return configured
	case text != nil && err == nil && stored.Version == 0 && d.ownersOf(d.live).at(d.live, location).ours.Listed():
		return nil
	case len(stored.Entries) == 0 || len(d.takenOver) == 0:
		return text
	}
	findings := check(stored.Entries, d.live, nil)
	stored.Entries = nil
	for _, f := range findings {
		if !slices.ContainsFunc(d.takenOver, func(c *jsondiff.Change) bool { return describes(f, c) }) {
			stored.Entries = append(stored.Entries, f.Entry)
		}
	}
	trimmed, _ := record.Encode(stored) // It was decoded from JSON.
	return trimmed
}

// atomicMaps are the maps of built-in kinds that have one owner as a whole.
var atomicMaps = []string{"nodeSelector", "selector"}

// membersOf spells a location as managedFields does. It ends at a list or map that is owned as a whole.
func membersOf(object map[string]any, location record.Location) []ownership.Member {
	var members []ownership.Member
	var value any = object
	field := apitypes.RootOf(object)
	for _, position := range location {
		if position.Index == record.NoIndex {
			members = append(members, ownership.Member{Field: position.Field})
			if value, field = asObject(value)[position.Field], field.Member(position.Field); slices.Contains(atomicMaps, position.Field) {
				break
			}
			continue
		}
		if field.MergeKey == "" {
			break
		}
		list, _ := value.([]any)
		element := asObject(list[position.Index])
		key := map[string]any{field.MergeKey: element[field.MergeKey]}
		if protocol := element["protocol"]; protocol != nil {
			key["protocol"] = protocol
		}
		members, value, field = append(members, ownership.Member{Key: key}), element, field.Member("")
	}
	return members
}
