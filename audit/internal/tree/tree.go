// Package tree compares and masks JSON objects.
package tree

import (
	"maps"
	"slices"

	"github.com/hooktrail/hooktrail/record"
)

// Change is one difference between two objects. Before is nil for an addition, and After for a removal.
type Change struct {
	Path          record.Path
	Op            record.Op
	Before, After any
}

// Entry describes the change as a record would.
func (c Change) Entry() record.Entry {
	e := record.Entry{Path: c.Path, Op: c.Op, By: record.Webhook, Evidence: record.Observed}
	if c.Before != nil {
		e.Was = record.Sum(c.Before)
	}
	if c.After != nil {
		e.Digest, e.Fields = record.Sum(c.After), record.FieldsOf(c.After)
	}
	return e
}

// Diff lists the changes, at the grain of a record: scalars and whole list elements.
func Diff(before, after map[string]any) []Change { return diffObject(nil, before, after) }

func diff(path record.Path, before, after any) []Change {
	wasObject, _ := before.(map[string]any)
	isObject, _ := after.(map[string]any)
	wasList, _ := before.([]any)
	isList, _ := after.([]any)
	_, wasScalar := record.ScalarText(before)
	_, isScalar := record.ScalarText(after)
	switch {
	case wasScalar || isScalar || len(wasObject)+len(isObject) > 0 && len(wasList)+len(isList) > 0:
	case len(wasObject)+len(isObject) > 0:
		return diffObject(path, wasObject, isObject)
	default:
		return diffList(path, wasList, isList)
	}
	return replacement(path, before, after)
}

func replacement(path record.Path, before, after any) []Change {
	c := Change{Path: slices.Clone(path), Op: record.Changed, Before: before, After: after}
	switch {
	case before == nil:
		c.Op = record.Added
	case after == nil:
		c.Op = record.Removed
	case record.Sum(before) == record.Sum(after):
		return nil
	}
	return []Change{c}
}

func diffObject(path record.Path, before, after map[string]any) []Change {
	names := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(names)
	var changes []Change
	for _, name := range slices.Compact(names) {
		changes = append(changes, diff(append(path, record.Step{Field: name}), before[name], after[name])...)
	}
	return changes
}

func diffList(path record.Path, before, after []any) []Change {
	var changes []Change
	origins, steps := record.Align(before, after), steps(path, after)
	for i, origin := range origins {
		if origin == record.NoIndex {
			changes = append(changes, replacement(append(path, steps[i]), nil, after[i])...)
		} else {
			changes = append(changes, diff(append(path, steps[i]), before[origin], after[i])...)
		}
	}
	if gone := record.Unpaired(origins, len(before)); len(gone) > 0 {
		oldSteps := record.Steps(before)
		for _, i := range gone {
			changes = append(changes, replacement(append(path, oldSteps[i]), before[i], nil)...)
		}
	}
	if IsReordered(origins) {
		changes = append(changes, Change{Path: slices.Clone(path), Op: record.Reordered, Before: before, After: after})
	}
	return changes
}

// steps names finalizers and capabilities by value, as records do.
func steps(path record.Path, list []any) []record.Step {
	steps := record.Steps(list)
	if field := path.Last().Field; field == "finalizers" || field == "add" || field == "drop" {
		for i, element := range list {
			if text, isString := element.(string); isString && !slices.Contains(steps[:i], record.Step{Key: record.ByValue, Value: text}) {
				steps[i] = record.Step{Key: record.ByValue, Value: text}
			}
		}
	}
	return steps
}

// IsReordered reports whether the elements that [record.Align] paired have changed places.
func IsReordered(origins []int) bool {
	return !slices.IsSorted(slices.DeleteFunc(slices.Clone(origins), func(origin int) bool { return origin == record.NoIndex }))
}

// Overlap reports whether one path lies at or below the other.
func Overlap(a, b record.Path) bool {
	shorter := min(len(a), len(b))
	return slices.Equal(a[:shorter], b[:shorter])
}

// At returns the value at a path, or nil.
func At(object any, path record.Path) any {
	_, value := record.NewLocator(object).Locate(path)
	return value
}
