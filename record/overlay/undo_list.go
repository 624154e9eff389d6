package overlay

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hooktrail/hooktrail/record"
)

// aligned is another version of a list, with the index in it of each seen element.
type aligned struct {
	list    []any
	origins []int
}

func alignWith(other any, seen []seenElement) aligned {
	list, _ := other.([]any)
	return aligned{list, record.Align(list, valuesOf(seen))}
}

func (a aligned) at(n int) any {
	if a.origins[n] == record.NoIndex {
		return nil
	}
	return a.list[a.origins[n]]
}

func valuesOf(seen []seenElement) []any {
	values := make([]any, len(seen))
	for n, element := range seen {
		values[n] = element.value
	}
	return values
}

func (u *undoer) list(live []any, m *mark, intent any, references []any) any {
	wanted, _ := intent.([]any)
	claimed := m.claimed(live, wanted)
	for _, removal := range u.foreignRemovals(m, references) {
		for i, element := range m.elements {
			claimed[i] = claimed[i] || element.isAdded() && mayBeRewriteOf(element.change, removal)
		}
	}
	var seen []seenElement
	for i, element := range live {
		if m.elements[i].isAdded() && !claimed[i] {
			u.hide(m.elements[i].change, nil)
		} else {
			seen = append(seen, seenElement{value: element, index: i})
		}
	}
	if m.order != nil {
		seen = u.order(seen, m, references)
	}

	inIntent := alignWith(intent, seen)
	inReferences := make([]aligned, len(references))
	for r, reference := range references {
		inReferences[r] = alignWith(reference, seen)
	}
	for n, element := range seen {
		if m.elements[element.index] == nil || claimed[element.index] {
			continue
		}
		nested := make([]any, len(references))
		for r := range references {
			nested[r] = inReferences[r].at(n)
		}
		if seen[n].value = u.value(element.value, m.elements[element.index], inIntent.at(n), nested); seen[n].value == nil {
			seen[n].value = map[string]any{}
		}
	}
	// An addition that is gone may have stood in for a removed element, whose absence is then drift.
	if len(m.removed) > 0 && !m.spoiled {
		seen = u.reinsert(seen, m.removed, inReferences)
	}
	if m.seen = seen; len(seen) == 0 && (live == nil || intent == nil && len(live) > 0) {
		return nil
	}
	return valuesOf(seen)
}

// foreignRemovals returns the removals of elements that no reference has. Somebody
// other than Terraform put those there, and what was made of them is drift.
func (u *undoer) foreignRemovals(m *mark, references []any) []*change {
	return slices.DeleteFunc(slices.Clone(m.removed), func(c *change) bool {
		return slices.ContainsFunc(references, func(reference any) bool {
			list, _ := reference.([]any)
			return slices.ContainsFunc(list, func(element any) bool { return c.Replaced(element, u.view) })
		})
	})
}

// mayBeRewriteOf is true of any element without a key, and of one that differs from the removed one in its key alone.
func mayBeRewriteOf(added, removed *change) bool {
	key := added.Path.Last().Key
	return key == record.ByContent || key == record.ByValue ||
		!slices.ContainsFunc(removed.WasFields.Missing(added.Fields, nil), func(field []string) bool { return strings.Join(field, ".") != key })
}

// order returns the elements in a reference's order, if that is the one that was submitted.
func (u *undoer) order(seen []seenElement, m *mark, references []any) []seenElement {
	for _, reference := range references {
		origins := alignWith(reference, seen).origins
		if slices.Contains(origins, record.NoIndex) {
			continue
		}
		rank := make(map[int]int, len(seen))
		for n, element := range seen {
			rank[element.index] = origins[n]
		}
		sorted := slices.SortedFunc(slices.Values(seen), func(a, b seenElement) int { return cmp.Compare(rank[a.index], rank[b.index]) })
		own := slices.DeleteFunc(slices.Clone(sorted), func(element seenElement) bool { return m.elements[element.index].isAdded() })
		if record.OrderSum(valuesOf(own)) == m.order.Was {
			u.hide(m.order, nil)
			return sorted
		}
	}
	return seen
}

// reinsert puts removed elements back from the first reference that has any,
// each behind the element that it follows there.
func (u *undoer) reinsert(seen []seenElement, removed []*change, references []aligned) []seenElement {
	for _, reference := range references {
		removals := map[int]*change{}
		for _, i := range record.Unpaired(reference.origins, len(reference.list)) {
			element := reference.list[i]
			if n := slices.IndexFunc(removed, func(c *change) bool { return !c.hidden && c.Replaced(element, u.view) }); n >= 0 {
				u.hide(removed[n], element)
				removals[i] = removed[n]
			}
		}
		if len(removals) == 0 {
			continue
		}
		var result []seenElement
		restoreFrom := func(i int) {
			for ; removals[i] != nil; i++ {
				result = append(result, seenElement{value: reference.list[i], index: record.NoIndex, removal: removals[i]})
			}
		}
		restoreFrom(0)
		for n, element := range seen {
			result = append(result, element)
			if origin := reference.origins[n]; origin != record.NoIndex {
				restoreFrom(origin + 1)
			}
		}
		return result
	}
	return seen
}
