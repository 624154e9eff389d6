package webhook

import (
	"maps"
	"slices"
	"strconv"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

// The record hook's patch has IfNeeded webhooks called a second time. One that appends without
// looking then appends again, which it would not have done without us. So that is taken out:
//
//	submitted      args: [serve]
//	first round    args: [serve, --trace]
//	second round   args: [serve, --trace, --trace, --late]
//	result         args: [serve, --trace, --late]

// changedParts returns the fields of a snapshot that differ from an earlier one, with lists whole. It is nil if none do.
func changedParts(before, after map[string]any) map[string]any {
	var parts map[string]any
	for name, value := range after {
		if object, isObject := value.(map[string]any); isObject {
			if nested := changedParts(asObject(before[name]), object); nested != nil {
				parts = withField(parts, name, nested)
			}
		} else if !jsondiff.Equal(before[name], value) {
			parts = withField(parts, name, value)
		}
	}
	return parts
}

func withField(object map[string]any, name string, value any) map[string]any {
	if object == nil {
		object = map[string]any{}
	}
	object[name] = value
	return object
}

// rounds holds one value as the client submitted it and as the first round left it, both as in a snapshot.
type rounds struct{ submitted, first any }

// withoutRepeats returns the object of the second round without what that merely repeated, and the patch that leads there.
func withoutRepeats(r rounds, second map[string]any) (map[string]any, []operation) {
	var patch []operation
	return asObject(r.undo("", "", second, &patch)), patch
}

func (r rounds) undo(pointer, field string, second any, patch *[]operation) any {
	switch v := second.(type) {
	case map[string]any:
		first, object := asObject(r.first), maps.Clone(v)
		for _, name := range slices.Sorted(maps.Keys(first)) {
			if v[name] != nil {
				object[name] = rounds{asObject(r.submitted)[name], first[name]}.undo(pointer+"/"+pointerEscapes.Replace(name), name, v[name], patch)
			}
		}
		return object
	case []any:
		return r.undoInList(pointer, field, v, patch)
	case string:
		if once, isRepeated := r.extendedOnce(v); isRepeated {
			*patch = append(*patch, operation{Op: "replace", Path: pointer, Value: once})
			return once
		}
	}
	return second
}

func (r rounds) undoInList(pointer, field string, list []any, patch *[]operation) []any {
	submitted, first, second := versionOf(field, asList(r.submitted)), versionOf(field, asList(r.first)), versionOf(field, list)
	inSubmitted, inFirst := first.origins(submitted), second.origins(first)
	list = slices.Clone(list)
	for i, origin := range inFirst {
		if origin == record.NoIndex {
			continue
		}
		within := rounds{first: first.elements[origin]}
		if inSubmitted[origin] != record.NoIndex {
			within.submitted = submitted.elements[inSubmitted[origin]]
		}
		list[i] = within.undo(pointer+"/"+strconv.Itoa(i), "", list[i], patch)
	}

	// added holds the identity of each element that the first round added, until a repeat uses it up.
	added := slices.Clone(first.identities)
	for i, origin := range inSubmitted {
		if origin != record.NoIndex {
			added[i] = ""
		}
	}
	var repeats []int
	for _, unit := range newUnits(list, inFirst) {
		if at := jsondiff.IndexOfRun(added, second.identities[unit[0]:unit[0]+len(unit)]); at >= 0 {
			clear(added[at : at+len(unit)])
			repeats = append(repeats, unit...)
		}
	}
	for _, i := range slices.Backward(repeats) {
		list = slices.Delete(list, i, i+1)
		*patch = append(*patch, remove(pointer+"/"+strconv.Itoa(i)))
	}
	return list
}
