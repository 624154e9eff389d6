package recorder

import (
	"slices"

	"github.com/hooktrail/hooktrail/record"
)

// terraform is the author of Terraform's own changes. They make a field
// Terraform's, with one exception: a typed resource cannot send an injected value
// back exactly as it was, and that must not count as taking it over.
type terraform struct {
	typed  bool
	old    map[string]any
	pinned *pins
}

func (terraform) drifts() bool { return false }

func (t terraform) vouch(c change) (record.Entry, bool) {
	field := c.path.Last().Field
	switch {
	case !t.typed || c.after == nil:
		return record.Entry{}, false
	case c.pinned != nil:
		return c.pinned.Entry, c.pinned.Op == record.Added && isRoundTrip(field, c.before, c.after)
	case c.before != nil || c.after != true || !isPadding(field, c.after):
		return record.Entry{}, false
	}
	// Padding beside injected fields goes with them, so that their block can be hidden whole.
	location, value := record.NewLocator(t.old).Locate(c.path[:len(c.path)-1])
	block, _ := value.(map[string]any)
	if len(block) == 0 {
		return record.Entry{}, false
	}
	blockPins := t.pinned.at(location)
	for name, sibling := range block {
		if blockPins.field(name) == nil && !record.IsBlank(name, sibling) {
			return record.Entry{}, false
		}
	}
	return record.Entry{By: record.Webhook, Evidence: record.Inferred}, len(blockPins.fields) > 0
}

// isRoundTrip reports whether after is before as the provider sends it back:
// without the fields that its schema lacks, and with padding.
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
		asField := func(list []any) string { return record.LooseSum(map[string]any{field: list}) }
		return asField(was) == asField(is) || slices.EqualFunc(was, is, func(a, b any) bool { return isRoundTrip(field, a, b) })
	}
	return same(before, after) || before == nil && isPadding(field, after)
}

// isPadding reports whether the provider may send the value for a field that is not set.
func isPadding(field string, value any) bool {
	switch field {
	case "allowPrivilegeEscalation", "runAsNonRoot":
		return true
	case "runAsUser", "runAsGroup":
		return false
	}
	return record.IsBlank(field, value) || same(int64(0), value)
}
