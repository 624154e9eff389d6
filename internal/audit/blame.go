package audit

import (
	"slices"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/schema"
	"github.com/hooktrail/hooktrail/record"
)

// Follow returns the value at a path in each version, or nil where it is absent.
// A list element is followed through edits and shifts.
func Follow(s schema.Schema, versions []any, path record.Path) []any {
	values := slices.Clone(versions)
	for _, step := range path {
		if step.IsElement() {
			values, s = followElement(s, values, step), s.Element()
			continue
		}
		s = s.Member(step.Field)
		for i, value := range values {
			object, _ := value.(map[string]any)
			values[i] = object[step.Field]
		}
	}
	return values
}

func followElement(s schema.Schema, values []any, step record.Step) []any {
	lists, elements := make([][]any, len(values)), make([]any, len(values))
	anchor, anchorIndex := record.NoIndex, record.NoIndex
	for i, value := range values {
		lists[i], _ = value.([]any)
		if location, _ := record.NewLocator(value).Locate(record.Path{step}); len(location) == 1 {
			anchor, anchorIndex = i, location[0].Index
		}
	}
	for i, index := anchor, anchorIndex; index != record.NoIndex; i-- {
		if elements[i] = lists[i][index]; i == 0 {
			break
		}
		index = jsondiff.Counterparts(s, lists[i-1], lists[i])[index]
	}
	for i, index := anchor+1, anchorIndex; index != record.NoIndex && i < len(lists); i++ {
		if index = slices.Index(jsondiff.Counterparts(s, lists[i-1], lists[i]), index); index != record.NoIndex {
			elements[i] = lists[i][index]
		}
	}
	return elements
}

// ChangingSteps returns each i for which the value differs between versions i and i+1.
// For a reordering, only a change of order counts. The schema is the value's.
func ChangingSteps(s schema.Schema, values []any, op record.Op) []int {
	var steps []int
	for i := range len(values) - 1 {
		before, after := values[i], values[i+1]
		changed := (before == nil) != (after == nil) || record.Sum(before) != record.Sum(after)
		if op == record.Reordered {
			was, _ := before.([]any)
			is, _ := after.([]any)
			changed = jsondiff.IsReordered(jsondiff.Align(s, was, is))
		}
		if changed {
			steps = append(steps, i)
		}
	}
	return steps
}
