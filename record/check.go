package record

import "strings"

// State says whether an entry still explains the object.
type State string

const (
	// Matches means that the object holds what the entry describes.
	Matches State = "matches"
	// Sealed means that a Secret has the key, whose value the entry cannot vouch for.
	Sealed State = "sealed"
	// Unseen means that the reader's view has no place for the field.
	Unseen State = "unseen"
	// ListChanged means that an added element is intact, but that its list has no keys and is no
	// longer as admission left it. The element may mean something else there, so it must not be hidden.
	ListChanged State = "list-changed"
	// Differs means that the field has changed since. It must not be hidden.
	Differs State = "differs"
)

// View describes a reader that has only a part of the object, such as its metadata. It reports
// whether that part has the field with these names, counted from the root. A nil View sees everything.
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
	c := checker{locator: NewLocator(object), added: map[*any]map[int]Source{}, listSums: map[*any]string{}}
	findings := make([]Finding, len(r.Entries))
	// The entries about a whole list depend on which of its elements were added, so those are found first.
	for i, e := range r.Entries {
		findings[i] = Finding{Entry: e, State: Differs}
		if f := &findings[i]; e.Op == Added && e.Path.Last().IsElement() {
			c.checkElement(f)
		}
	}
	for i := range findings {
		switch f := &findings[i]; {
		case f.Op != Added || !f.Path.Last().IsElement():
			c.checkValue(f)
		case f.State == Matches && f.List != "" && c.listSum(c.listOf(f.Path)) != f.List:
			f.State = ListChanged
		}
		if view != nil && !view(findings[i].Path.FieldNames()) {
			findings[i].State = Unseen
		}
	}
	return findings
}

// checker knows a list by the address of its first element.
type checker struct {
	locator *Locator
	// added holds who added each element that still matches its entry.
	added    map[*any]map[int]Source
	listSums map[*any]string
}

func (c checker) listOf(element Path) []any {
	_, value := c.locator.Locate(element[:len(element)-1])
	list, _ := value.([]any)
	return list
}

func (c checker) checkElement(f *Finding) {
	var value any
	if f.Location, value = c.locator.Locate(f.Path); !f.describes(value) {
		return
	}
	list, index := c.listOf(f.Path), f.Location[len(f.Location)-1].Index
	if c.isDisplaced(f.Place, list, index) {
		return
	}
	if c.added[&list[0]] == nil {
		c.added[&list[0]] = map[int]Source{}
	}
	f.State, c.added[&list[0]][index] = Matches, f.By
}

func (c checker) checkValue(f *Finding) {
	location, value := c.locator.Locate(f.Path)
	list, _ := value.([]any)
	if f.Location = location; len(list) > 0 && f.Op != Reordered {
		value = c.without(list, func(by Source) bool { return by == Controller })
	}
	switch {
	case f.Op == Removed:
		if value == nil && len(location) >= len(f.Path)-1 {
			f.State = Matches
		}
	case f.Op == Reordered:
		if rest, _ := c.without(list, func(by Source) bool { return by != "" }).([]any); rest != nil && OrderSum(rest) == f.Digest {
			f.State = Matches
		}
	case f.Seal != "" && value != nil:
		f.State = Sealed
	case f.describes(value):
		f.State = Matches
	}
}

// without returns the list without the added elements of some sources, or nil if that leaves none.
func (c checker) without(list []any, isLeftOut func(Source) bool) any {
	var rest []any
	for i, element := range list {
		if !isLeftOut(c.added[&list[0]][i]) {
			rest = append(rest, element)
		}
	}
	if rest == nil {
		return nil
	}
	return rest
}

// listSum returns the [Entry.List] that a list has now.
func (c checker) listSum(list []any) string {
	if c.listSums[&list[0]] == "" {
		c.listSums[&list[0]] = ExactSum(c.without(list, func(by Source) bool { return by == Controller }))
	}
	return c.listSums[&list[0]]
}

// isDisplaced reports whether a neighbour that an [Entry.Place] names is now on the element's other side.
func (c checker) isDisplaced(place string, list []any, index int) bool {
	previous, next, hasPlace := strings.Cut(place, "..")
	if !hasPlace {
		return false
	}
	following := c.locator.find(list, Step{Key: ByContent, Value: next})
	return c.locator.find(list, Step{Key: ByContent, Value: previous}) > index || following != NoIndex && following < index
}

// describes reports whether value is the injected one. An entry of version 1 has only the digest that goes by text.
func (e Entry) describes(value any) bool {
	if e.Exact != "" {
		return value != nil && ExactSum(value) == e.Exact
	}
	return value != nil && Sum(value) == e.Digest
}

// Replaced reports whether value is the one that the entry changed or removed.
// It is false for every value if the entry does not say what was there.
func (e Entry) Replaced(value any) bool {
	if value == nil || e.Was == "" {
		return false
	}
	if WasSum(value) == e.Was || Sum(value) == e.Was {
		return true
	}
	have := FieldsOf(value)
	return !have.IsZero() && !e.WasFields.IsZero() && len(have.Missing(e.WasFields, nil)) == 0
}
