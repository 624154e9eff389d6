package update

import (
	"slices"

	"github.com/hooktrail/hooktrail/internal/dryrun"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

// withOwnComputedValues corrects a typed resource's intent in the lists that have an edited
// injection. That is drift, so state has it, and the provider fills the computed attributes
// of each element from the one that stood in its position.
//
//	state   [{name: proxy, limits: small}, {name: app}]
//	intent  [{name: app, limits: small}]  becomes  [{name: app}]
func (d *draft) withOwnComputedValues(intent map[string]any) map[string]any {
	var lists []record.Path
	for _, c := range dryrun.Between(d.visible, intent).Changes {
		if c.Op == record.Removed && c.Path.Last().IsElement() && d.wasInjected(c) {
			lists = append(lists, c.Path[:len(c.Path)-1])
		}
	}
	if len(lists) == 0 || d.Computed == nil {
		return intent
	}
	isCarried := func(path record.Path, _ any) bool {
		return slices.ContainsFunc(lists, func(list record.Path) bool { return jsondiff.HasPrefix(path, list) }) &&
			!slices.ContainsFunc(path, isUnkeyed) && d.Computed(path.FieldNames()) && jsondiff.At(d.Configured, path) == nil
	}
	spec := record.FieldPath("spec")
	without := func(object map[string]any) map[string]any {
		return jsondiff.With(object, spec, withoutFields(object["spec"], spec, isCarried))
	}
	return jsondiff.Between(without(d.visible), d.visible).Onto(without(intent), jsondiff.LayAll)
}

// wasInjected reports whether an element that the update removes has a key that no client has sent.
// The evidence for it may be gone, since an edit ends its entry.
func (d *draft) wasInjected(removal *jsondiff.Change) bool {
	location, element := record.NewLocator(d.live).Locate(removal.Path)
	if element == nil || isUnkeyed(removal.Path.Last()) {
		return false
	}
	return d.ownersOf(d.live).at(d.live, location).field(removal.Path.Last().Key, nil).nobody()
}
