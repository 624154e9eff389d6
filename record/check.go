package record

import (
	"slices"
	"strings"
)

// State says whether an entry still explains the object.
type State string

const (
	// Matches means that the object holds what the entry describes.
	Matches State = "matches"
	// Sealed means that a Secret has the key, whose value the entry cannot vouch for.
	Sealed State = "sealed"
	// Unseen means that the reader's view has no place for the field.
	Unseen State = "unseen"
	// Differs means that the field has changed since. It must not be hidden.
	Differs State = "differs"
)

// View describes a reader that sees objects through a narrower schema, in which
// false, "" and 0 look like absence. It reports whether the schema has the
// field with these names, counted from the root. A nil View sees everything.
type View func(fieldNames []string) bool

// Finding is an entry together with its state in one object.
type Finding struct {
	Entry
	State State
	// Location is shorter than the path if an element on the way is missing.
	Location Location
}

// Check compares each entry with an object, of which the record must be about.
func (r Record) Check(object map[string]any, view View) []Finding {
	locator := NewLocator(object)
	findings := make([]Finding, len(r.Entries))
	for i, e := range r.Entries {
		location, value := locator.Locate(e.Path)
		f := Finding{Entry: e, State: Differs, Location: location}
		switch reached := len(location) == len(e.Path); {
		case view != nil && !view(e.Path.FieldNames()):
			f.State = Unseen
		case e.Op == Removed:
			if value == nil && (reached || len(location) == len(e.Path)-1) {
				f.State = Matches
			}
		case e.Op == Reordered: // Needs the places of the added elements.
		case e.Seal != "":
			if value != nil {
				f.State = Sealed
			}
		case reached:
			if e.describes(value, view) && !e.isDisplaced(locator, location) {
				f.State = Matches
			}
		case view != nil && e.Path[len(location)].Key == ByContent:
			if found := e.search(locator, location, view); found != nil {
				f.State, f.Location = Matches, found
			}
		}
		findings[i] = f
	}
	for i := range findings {
		if f := &findings[i]; f.Op == Reordered && f.State == Differs {
			_, value := locator.Locate(f.Path)
			if list, _ := value.([]any); list != nil && OrderSum(withoutAdded(list, f.Location, findings)) == f.Digest {
				f.State = Matches
			}
		}
	}
	return findings
}

// search looks for the injected value in each element of the list at which the
// path broke off. An element with a field that the view lacks has another content
// sum, so it is known only by being the one that holds the value.
func (e Entry) search(locator *Locator, list Location, view View) Location {
	_, value := locator.Locate(e.Path[:len(list)])
	elements, _ := value.([]any)
	rest := e.Path[len(list)+1:]
	var found Location
	for i, element := range elements {
		if within, value := NewLocator(element).Locate(rest); value != nil && e.describes(value, view) {
			if found != nil {
				return nil
			}
			found = slices.Concat(list, Location{{Index: i}}, within)
		}
	}
	return found
}

func withoutAdded(list []any, at Location, findings []Finding) []any {
	added := map[int]bool{}
	for _, f := range findings {
		if f.Op == Added && f.State == Matches && len(f.Location) == len(at)+1 && slices.Equal(f.Location[:len(at)], at) {
			added[f.Location[len(at)].Index] = true
		}
	}
	var rest []any
	for i, element := range list {
		if !added[i] {
			rest = append(rest, element)
		}
	}
	return rest
}

// describes reports whether value is the injected one, as far as the view can tell.
func (e Entry) describes(value any, view View) bool {
	if value != nil && Sum(value) == e.Digest {
		return true
	}
	if view == nil {
		return false
	}
	if value == nil {
		return isBlankSum(e.Digest)
	}
	if e.Fields.IsZero() {
		return false
	}
	have := FieldsOf(value)
	return len(have.Missing(e.Fields, nil)) == 0 && !slices.ContainsFunc(e.Fields.Missing(have, e.Path.FieldNames()), view)
}

// Replaced reports whether value is the one that the entry changed or removed.
// An object may lack fields, which the API server may have defaulted. It is
// false for every value if the entry does not say what was there.
func (e Entry) Replaced(value any, view View) bool {
	switch {
	case value == nil:
		return view != nil && isBlankSum(e.Was)
	case Sum(value) == e.Was:
		return true
	}
	have := FieldsOf(value)
	return !have.IsZero() && !e.WasFields.IsZero() && len(have.Missing(e.WasFields, nil)) == 0
}

var blankSums = []string{Sum(false), Sum(""), Sum(0), Sum(nil)}

func isBlankSum(sum string) bool { return slices.Contains(blankSums, sum) }

// Unseen lists the entry's fields, dotted and sorted, that the view has no place for.
func (e Entry) Unseen(view View) []string {
	names := e.Path.FieldNames()
	if !view(names) {
		return []string{e.Path.String()}
	}
	var unseen []string
	for _, field := range e.Fields.Missing(Fields{}, names) {
		if !view(field) {
			unseen = append(unseen, e.Path.String()+"."+strings.TrimPrefix(FieldPath(field[len(names):]...).String(), "."))
		}
	}
	slices.Sort(unseen)
	return unseen
}
