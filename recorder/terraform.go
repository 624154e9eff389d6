package recorder

import (
	"slices"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

// terraform is the author of Terraform's own changes. They make a field
// Terraform's, with one exception: a typed resource cannot send an injected value
// back exactly as it was, and that must not count as taking it over.
type terraform struct {
	// lossy is true if the write went through a typed resource's schema. One with
	// [record.MarkRelay] did not: every value in it is meant as it is.
	lossy bool
	old   map[string]any
	root  *node
}

func (terraform) causesDrift() bool { return false }

// attribute keeps the entry of an injected value that the provider sent back, and
// records padding in an injected block.
func (t terraform) attribute(c change) (record.Entry, bool) {
	field := c.path.Last().Field
	switch {
	case !t.lossy || c.after == nil:
		return record.Entry{}, false
	case c.existing != nil:
		return c.existing.Entry, c.existing.Op == record.Added && isRoundTrip(field, c.before, c.after)
	case c.before != nil || c.after != true || !isPadding(field, c.after):
		return record.Entry{}, false
	}
	// Padding beside injected fields goes with them, so that their block can be hidden whole.
	location, value := record.NewLocator(t.old).Locate(c.path[:len(c.path)-1])
	block, _ := value.(map[string]any)
	if len(block) == 0 {
		return record.Entry{}, false
	}
	blockNode := t.root.at(location)
	for name, sibling := range block {
		if blockNode.field(name) == nil && !record.IsBlank(name, sibling) {
			return record.Entry{}, false
		}
	}
	return record.Entry{By: record.Webhook, Evidence: record.Inferred}, len(blockNode.fields) > 0
}

// isRoundTrip reports whether after is before as the provider sends it back:
// without the fields that its schema lacks, and with padding.
//
//	before   {name: proxy, resizePolicy: [...]}
//	after    {name: proxy, stdin: false}
func isRoundTrip(field string, before, after any) bool {
	switch is := after.(type) {
	case map[string]any:
		was, isObject := before.(map[string]any)
		for name, value := range is {
			if !isRoundTrip(name, was[name], value) {
				return false
			}
		}
		return isObject || before == nil
	case []any:
		was, _ := before.([]any)
		// The provider keeps many lists of scalars as sets, whose order the digests of fields leave out too.
		asField := func(list []any) string { return record.FieldsOf(map[string]any{field: list}).Nested[field].Sum }
		return asField(was) != "" && asField(was) == asField(is) || slices.EqualFunc(was, is, func(a, b any) bool { return isRoundTrip(field, a, b) })
	}
	return jsondiff.Equal(before, after) || before == nil && isPadding(field, after)
}

// isPadding reports whether the value is padding: one that the provider may send for a
// field that the configuration does not set.
func isPadding(field string, value any) bool {
	switch field {
	case "allowPrivilegeEscalation", "runAsNonRoot":
		return true
	case "runAsUser", "runAsGroup":
		return false
	}
	return record.IsBlank(field, value) || jsondiff.Equal(int64(0), value)
}
