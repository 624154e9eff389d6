// Package overlay lifts a record's changes off an object, and lays them back
// onto another version of it. It works on JSON trees in which nil means absent,
// and never modifies its arguments, though results may share parts with them.
package overlay

import "github.com/hooktrail/hooktrail/record"

// mark mirrors the live object where findings apply.
type mark struct {
	change   *change
	fields   map[string]*mark
	elements map[int]*mark
	removed  []*change
	order    *change
	// spoiled is true if somebody has since altered an addition directly below.
	spoiled bool
	// differs is true at that addition, if it is a field.
	differs bool

	// pruned is true if the object held nothing but hidden additions.
	pruned bool
	// seen is the list as it was shown.
	seen []seenElement
}

// change is a finding that holds, and what became of it.
type change struct {
	record.Finding
	hidden bool
	// restored is the value that was shown in place of a changed or removed one.
	restored any
}

// seenElement came from the live list, or else stands for a removed element.
type seenElement struct {
	value   any
	index   int
	removal *change
}

func marksOf(findings []record.Finding) *mark {
	root := &mark{}
	for _, f := range findings {
		c, parent := &change{Finding: f}, len(f.Path)-1
		switch {
		case f.State == record.Differs:
			if f.Op == record.Added && len(f.Location) >= parent {
				root.at(f.Location[:parent]).spoiled = true
				// A provider may leave keys out of an object's own metadata, so those only seem to be gone.
				if f.Path[0].Field != "metadata" && !f.Path.Last().IsElement() {
					root.at(f.Location).differs = true
				}
			}
		case f.State == record.Unseen && (f.Op != record.Added || len(f.Location) < len(f.Path)):
		case f.Op == record.Reordered:
			root.at(f.Location).order = c
		case f.Op == record.Removed && f.Path.Last().IsElement():
			list := root.at(f.Location)
			list.removed = append(list.removed, c)
		default:
			root.at(f.Location).change = c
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

// lostAddition reports whether an added field is missing from the object, alone or with its parents.
func (m *mark) lostAddition(live map[string]any) bool {
	for name, child := range m.fields {
		if live[name] == nil && (child.differs || child.lostAddition(nil)) {
			return true
		}
	}
	return false
}

func (m *mark) hasRemoval() bool {
	for _, child := range m.fields {
		if child.hasRemoval() {
			return true
		}
	}
	return len(m.removed) > 0 || m.change != nil && m.change.Op == record.Removed
}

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
