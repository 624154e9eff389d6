package audit

import (
	"slices"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

// Changes is [jsondiff.Diff] without the fields that hold nothing before and after, such as an added `resources: {}`.
func Changes(before, after map[string]any) []jsondiff.Change {
	return slices.DeleteFunc(jsondiff.Diff(before, after), func(c jsondiff.Change) bool {
		return !c.Path.Last().IsElement() && isEmpty(c.Before) && isEmpty(c.After)
	})
}

func isEmpty(value any) bool {
	_, isScalar := record.ScalarText(value)
	object, _ := value.(map[string]any)
	list, _ := value.([]any)
	return !isScalar && len(object)+len(list) == 0
}
