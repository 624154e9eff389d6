package audit

import (
	"slices"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/schema"
	"github.com/hooktrail/hooktrail/record"
)

// Changes is [jsondiff.Diff] element by element, without the fields that hold nothing before and after, such as an added `resources: {}`.
func Changes(s schema.Schema, before, after map[string]any) []*jsondiff.Change {
	return slices.DeleteFunc(jsondiff.ByElement(jsondiff.Diff(s, before, after).Changes), func(c *jsondiff.Change) bool {
		return !c.Path.Last().IsElement() && isEmpty(c.Before) && isEmpty(c.After)
	})
}

func isEmpty(value any) bool {
	_, isScalar := record.ScalarText(value)
	object, _ := value.(map[string]any)
	list, _ := value.([]any)
	return !isScalar && len(object)+len(list) == 0
}

// EntryOf describes a change by admission as a record would, to judge its risks. It is not fit to be stored.
func EntryOf(c *jsondiff.Change) record.Entry {
	e := record.Entry{Path: c.Path, Op: c.Op, By: record.Webhook, Evidence: record.Observed, Digest: record.Sum(c.After), Fields: record.FieldsOf(c.After)}
	if c.Before != nil {
		e.Was = record.WasSum(c.Before)
	}
	return e
}
