// Package overlay lifts a record's changes off an object, and lays them back
// onto another version of it. It works on JSON trees in which nil means absent,
// and never modifies its arguments, though results may share parts with them.
package overlay

import "github.com/hooktrail/hooktrail/record"

// Hidden is a finding whose change was taken back.
type Hidden struct {
	record.Finding
	// Restored is the value that stands in place of a changed or removed one.
	Restored any
}

// mark mirrors the live object where findings apply.
type mark struct {
	change   *Hidden
	fields   map[string]*mark
	elements map[int]*mark
	removed  []*Hidden
	order    *Hidden
	// spoiled is true if somebody has since altered an addition directly below.
	spoiled bool
}

func marksOf(changes []Hidden) *mark {
	root := &mark{}
	for i := range changes {
		c := &changes[i]
		parent := len(c.Path) - 1
		switch {
		case c.State == record.Differs || c.State == record.Unseen && (c.Op != record.Added || len(c.Location) < len(c.Path)):
			if c.State == record.Differs && c.Op == record.Added && len(c.Location) >= parent {
				root.at(c.Location[:parent]).spoiled = true
			}
		case c.Op == record.Reordered:
			root.at(c.Location).order = c
		case c.Op == record.Removed && c.Path.Last().IsElement():
			list := root.at(c.Location)
			list.removed = append(list.removed, c)
		default:
			root.at(c.Location).change = c
		}
	}
	return root
}

func (m *mark) at(location record.Location) *mark {
	for _, position := range location {
		if m.fields == nil {
			m.fields, m.elements = map[string]*mark{}, map[int]*mark{}
		}
		next := m.fields[position.Field]
		if position.Index != record.NoIndex {
			next = m.elements[position.Index]
		}
		if next == nil {
			next = &mark{}
		}
		if position.Index == record.NoIndex {
			m.fields[position.Field] = next
		} else {
			m.elements[position.Index] = next
		}
		m = next
	}
	return m
}

func (m *mark) isAdded() bool { return m != nil && m.change != nil && m.change.Op == record.Added }

func (m *mark) isList() bool { return len(m.elements) > 0 || len(m.removed) > 0 || m.order != nil }

// claimed returns the added elements of live that wanted has too: one with the
// same key or, without keys, one more equal element than live has of its own.
func (m *mark) claimed(live, wanted []any) map[int]bool {
	claimed := map[int]bool{}
	if len(wanted) == 0 {
		return claimed
	}
	locator := record.NewLocator(wanted)
	var spare map[string]int
	for i, element := range live {
		if !m.elements[i].isAdded() {
			continue
		}
		if step := m.elements[i].change.Path.Last(); step.Key != record.ByContent {
			location, _ := locator.Locate(record.Path{step})
			claimed[i] = len(location) > 0
			continue
		}
		if spare == nil {
			spare = m.spare(live, wanted)
		}
		if sum := record.LooseSum(element); spare[sum] > 0 {
			spare[sum]--
			claimed[i] = true
		}
	}
	return claimed
}

// spare counts, by content, the elements of wanted beyond those that live has of its own.
func (m *mark) spare(live, wanted []any) map[string]int {
	spare := map[string]int{}
	for _, element := range wanted {
		spare[record.LooseSum(element)]++
	}
	for i, element := range live {
		if !m.elements[i].isAdded() {
			spare[record.LooseSum(element)]--
		}
	}
	return spare
}

func pick(list []any, indexes []int) []any {
	picked := make([]any, len(indexes))
	for n, i := range indexes {
		picked[n] = list[i]
	}
	return picked
}
