package auditlog

import (
	"slices"
	"strconv"

	"github.com/hooktrail/hooktrail/audit"
	"github.com/hooktrail/hooktrail/internal/delta"
	"github.com/hooktrail/hooktrail/record"
)

// bearing is how an operation relates to a recorded field.
type bearing int

const (
	unrelated bearing = iota
	// touches means that it wrote to a place like the field's, but not the recorded value.
	touches
	// carries means that it replaced something around the field, which may have been there already.
	carries
	// sets means that it put the recorded value in place.
	sets
)

// match attributes the field from patches alone. That is all there is when the
// request was itself a patch, since the log then lacks the object.
func (f watched) match(mutations []mutation) {
	by := map[bearing][]audit.Webhook{}
	for _, m := range mutations {
		closest := unrelated
		for _, o := range m.patch {
			closest = max(closest, f.bearingOf(o))
		}
		by[closest] = appendNew(by[closest], []audit.Webhook{m.webhook})
	}
	switch {
	case len(by[sets]) == 1:
		f.name(by[sets]...)
	case len(by[sets]) > 1:
		f.suspect(by[sets]...) // A position in a patch does not say which element it was.
	case len(by[carries]) > 0:
		f.suspect(by[carries][0]) // The later ones got the value from the first.
	default:
		f.suspect(by[touches]...)
	}
}

// isAlong reports whether a pointer and the field's path agree as far as both go. Any position agrees with any element.
func (f watched) isAlong(pointer []string) bool {
	for i := range min(len(pointer), len(f.Path)) {
		if step := f.Path[i]; step.IsElement() && !isPosition(pointer[i]) || !step.IsElement() && step.Field != pointer[i] {
			return false
		}
	}
	return true
}

func (f watched) bearingOf(o operation) bearing {
	pointer := tokens(o.Path)
	switch depth := len(pointer); {
	case o.Op == "test" || depth == 0 || !f.isAlong(pointer):
		return unrelated
	case f.Op == record.Reordered:
		return bearingIf(depth >= len(f.Path), touches)
	case depth > len(f.Path):
		// Patches that are computed by diffing insert an element by rewriting the one in its place.
		last := f.Path.Last()
		text, _ := record.ScalarText(o.Value)
		return bearingIf(f.Op == record.Added && depth == len(f.Path)+1 && pointer[depth-1] == last.Key && text == last.Value, sets)
	case f.Op == record.Removed:
		if o.Op == "remove" && depth == len(f.Path) && !slices.ContainsFunc(f.Path, record.Step.IsElement) {
			return sets
		}
		return bearingIf(o.Op == "remove", touches)
	}
	value, rest := o.Value, f.Path[len(pointer):]
	if f.Path[len(pointer)-1].IsElement() {
		value, rest = []any{value}, f.Path[len(pointer)-1:]
	}
	switch value = delta.At(value, rest); {
	case value == nil:
		return unrelated
	case !f.holds(value):
		return touches
	case len(pointer) == len(f.Path) || o.Op == "add" && isOnly(o.Value, f.Path[len(pointer):]):
		return sets
	}
	return carries
}

// isOnly reports whether a value holds nothing but what lies at the path, as when a webhook adds the first label.
func isOnly(value any, path record.Path) bool {
	for i := range path {
		object, _ := delta.At(value, path[:i]).(map[string]any)
		list, _ := delta.At(value, path[:i]).([]any)
		if len(object)+len(list) != 1 {
			return false
		}
	}
	return true
}

func isPosition(token string) bool {
	_, err := strconv.Atoi(token)
	return err == nil || token == "-"
}

func bearingIf(condition bool, b bearing) bearing {
	if condition {
		return b
	}
	return unrelated
}
