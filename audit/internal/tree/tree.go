// Package tree prepares JSON objects, and their differences, to be shown to people.
package tree

import (
	"slices"

	"github.com/hooktrail/hooktrail/internal/delta"
	"github.com/hooktrail/hooktrail/record"
)

// Changes is [delta.Diff] without the fields that hold nothing before and after, such as an added `resources: {}`.
func Changes(before, after map[string]any) []delta.Change {
	return slices.DeleteFunc(delta.Diff(before, after), func(c delta.Change) bool {
		return !c.Path.Last().IsElement() && isEmpty(c.Before) && isEmpty(c.After)
	})
}

func isEmpty(value any) bool {
	_, isScalar := record.ScalarText(value)
	object, _ := value.(map[string]any)
	list, _ := value.([]any)
	return !isScalar && len(object)+len(list) == 0
}
