package auditlog

import (
	"slices"
	"strconv"

	"github.com/hooktrail/hooktrail/internal/audit"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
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
	// edits means that it set a part of the recorded element.
	edits
	// begins means that it added the recorded element, with another content.
	begins
	// sets means that it put the recorded value in place.
	sets
)

// match attributes the field from patches alone. That is all there is when the request was itself a
// patch, since the log then lacks the object. isMaker says that webhooks made the field in this write.
func (f *watched) match(mutations []mutation, isMaker bool) audit.Origin {
	var setters, makers, touchers []audit.Webhook
	isInPlace := false
	for _, m := range mutations {
		closest := unrelated
		for _, o := range m.patch {
			closest = max(closest, f.bearingOf(o))
		}
		one := []audit.Webhook{m.webhook}
		if closest == sets {
			setters = appendNew(setters, one)
		}
		switch {
		case closest == touches:
			touchers = appendNew(touchers, one)
		// Whoever carries the value along got it from the first that had it.
		case closest > carries, closest == carries && !isInPlace:
			makers = appendNew(makers, one)
			isInPlace = isInPlace || closest != begins
		}
	}
	switch {
	case len(setters) > 1 && slices.ContainsFunc(f.Path[:len(f.Path)-1], record.Step.IsElement):
		return audit.Origin{Candidates: setters} // A position in a patch does not say which element it was.
	case !isMaker:
		return audit.Origin{Webhooks: setters}
	case len(makers) > 0 && (f.Op != record.Removed || len(touchers) == 0 || len(setters) > 0):
		return audit.Origin{Webhooks: makers}
	}
	return audit.Origin{Candidates: appendNew(touchers, makers)}
}

// isAlong reports whether a pointer and the field's path agree as far as both go. Any position agrees with any element.
func (f *watched) isAlong(pointer []string) bool {
	for i := range min(len(pointer), len(f.Path)) {
		if step := f.Path[i]; step.IsElement() && !isPosition(pointer[i]) || !step.IsElement() && step.Field != pointer[i] {
			return false
		}
	}
	return true
}

func (f *watched) bearingOf(o operation) bearing {
	pointer := tokens(o.Path)
	switch depth := len(pointer); {
	case o.Op == "test" || depth == 0 || !f.isAlong(pointer):
		return unrelated
	case f.Op == record.Reordered:
		return touches
	case depth > len(f.Path):
		return f.bearingWithin(pointer[len(f.Path):], o.Value)
	case f.Op == record.Removed && o.Op == "remove":
		if depth == len(f.Path) && !slices.ContainsFunc(f.Path, record.Step.IsElement) {
			return sets
		}
		return touches
	}
	value, rest := o.Value, f.Path[len(pointer):]
	if f.Path[len(pointer)-1].IsElement() {
		value, rest = []any{value}, f.Path[len(pointer)-1:]
	}
	isAimed := len(pointer) == len(f.Path) || o.Op == "add" && isOnly(o.Value, f.Path[len(pointer):])
	switch value = jsondiff.At(value, rest); {
	case f.Op == record.Removed:
		return bearingIf(value == nil && !f.Path[len(pointer)-1].IsElement(), carries)
	case value == nil:
		return unrelated
	case !f.holds(value) && isAimed && f.Path.Last().IsElement():
		return begins
	case !f.holds(value):
		return touches
	case isAimed:
		return sets
	}
	return carries
}

// bearingWithin is for an operation below the field's path, on whichever element has that position.
func (f *watched) bearingWithin(below []string, value any) bearing {
	last := f.Path.Last()
	text, _ := record.ScalarText(value)
	switch {
	case f.Op != record.Added:
		return bearingIf(f.Op == record.Removed && len(below) == 1 && below[0] == last.Key, touches)
	case len(below) == 1 && below[0] == last.Key:
		// Patches that are computed by diffing insert an element by rewriting the one in its place.
		return bearingIf(text == last.Value, sets)
	case len(below) == 1 && below[0] == "image":
		// Other fields, such as a pull policy, often have the same value in several elements.
		return bearingIf(len(record.FieldsOf(map[string]any{"image": value}).Missing(f.Fields, nil)) == 0, edits)
	}
	return unrelated
}

// isOnly reports whether a value holds nothing but what lies at the path, as when a webhook adds the first label.
func isOnly(value any, path record.Path) bool {
	for i := range path {
		object, _ := jsondiff.At(value, path[:i]).(map[string]any)
		list, _ := jsondiff.At(value, path[:i]).([]any)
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
