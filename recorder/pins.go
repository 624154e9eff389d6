package recorder

import (
	"maps"
	"slices"

	"github.com/hooktrail/hooktrail/record"
)

// pins mirrors a JSON tree where something is known about it. A nil *pins knows nothing.
type pins struct {
	// entry is the change to this very value. Its path and digest are filled in at the end.
	entry *pin
	// drift is set instead where somebody other than Terraform changed the value in this write.
	drift  *drift
	fields map[string]*pins
	listPins
}

type listPins struct {
	elements map[int]*pins
	// removed are elements that the list no longer has.
	removed    []*pin
	order      *pin
	orderDrift *orderDrift
}

// pin is an entry in the making.
type pin struct {
	record.Entry
	// step selected a removed element.
	step record.Step
	// fresh is true if this write made the change.
	fresh bool
}

// drift keeps webhooks from vouching for a value that they only touched up, and
// remembers the former state in case they restore it.
type drift struct {
	value any
	pins  *pins
}

type orderDrift struct {
	sum   string
	order *pin
}

func (p *pins) field(name string) *pins {
	if p == nil {
		return nil
	}
	return p.fields[name]
}

func (p *pins) list() listPins {
	if p == nil {
		return listPins{}
	}
	return p.listPins
}

func (p *pins) isAdded() bool { return p != nil && p.entry != nil && p.entry.Op == record.Added }

// holds reports whether test is true at or below this place.
func (p *pins) holds(test func(*pins) bool) bool {
	below := func(child *pins) bool { return child.holds(test) }
	return p != nil && (test(p) || slices.ContainsFunc(slices.Collect(maps.Values(p.fields)), below) ||
		slices.ContainsFunc(slices.Collect(maps.Values(p.elements)), below))
}

// dropRemovals forgets what was removed from a list or object that has lost an
// addition. That may have stood in for what was removed, as valueFrom does for
// value, and then its loss is drift.
func (p *pins) dropRemovals(container any) {
	if p == nil {
		return
	}
	object, _ := container.(map[string]any)
	p.removed = nil
	maps.DeleteFunc(p.fields, func(name string, child *pins) bool {
		return object[name] == nil && child.drift == nil && child.holds(hasRemoval)
	})
}

func hasRemoval(p *pins) bool {
	return len(p.removed) > 0 || p.entry != nil && p.entry.Op == record.Removed
}

// at returns the pins of a location, making them as needed.
func (p *pins) at(location record.Location) *pins {
	for _, position := range location {
		if position.Index == record.NoIndex {
			p = ensure(&p.fields, position.Field)
		} else {
			p = ensure(&p.elements, position.Index)
		}
	}
	return p
}

func ensure[K comparable](children *map[K]*pins, key K) *pins {
	if *children == nil {
		*children = map[K]*pins{}
	}
	if (*children)[key] == nil {
		(*children)[key] = &pins{}
	}
	return (*children)[key]
}

// pinEntries pins the entries that still hold in the old object. The others
// were overtaken by a write that the recorder did not see.
func pinEntries(entries []record.Entry, old map[string]any, overtaken func(record.Entry) bool) *pins {
	root := &pins{}
	locator := record.NewLocator(old)
	var lost []record.Path
	for _, f := range (record.Record{Entries: entries}).Check(old, nil) {
		holds := f.State == record.Matches || f.State == record.Sealed && !overtaken(f.Entry)
		last, p := f.Path.Last(), &pin{Entry: f.Entry}
		switch {
		case !holds:
			if _, value := locator.Locate(f.Path); f.Op == record.Added && (value == nil || last.IsElement()) {
				lost = append(lost, f.Path)
			}
		case f.Op == record.Reordered:
			root.at(f.Location).order = p
		case f.Op == record.Removed && last.IsElement():
			list := root.at(f.Location)
			p.step, list.removed = last, append(list.removed, p)
		default:
			root.at(f.Location).entry = p
		}
	}
	for _, path := range lost {
		// Up to the nearest container that is still there.
		for length := len(path) - 1; length > 0; length-- {
			location, container := locator.Locate(path[:length])
			if root.at(location).dropRemovals(container); container != nil {
				break
			}
		}
	}
	return root
}
