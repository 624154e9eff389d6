package overlay

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hooktrail/hooktrail/record"
)

// aligned is another version of a list. origins holds the index in it of each visible element.
type aligned struct {
	list    []any
	origins []int
}

func alignWith(other any, visible []visibleElement) aligned {
	list, _ := other.([]any)
	return aligned{list, record.Align(list, valuesOf(visible))}
}

// at returns the counterpart of a visible element, or nil.
func (a aligned) at(pos int) any {
	if a.origins[pos] == record.NoIndex {
		return nil
	}
	return a.list[a.origins[pos]]
}

func valuesOf(visible []visibleElement) []any {
	values := make([]any, len(visible))
	for pos, element := range visible {
		values[pos] = element.value
	}
	return values
}

// list drops added elements, restores the order, undoes changes within the other
// elements, and puts removed ones back. If admission added proxy and removed debug:
//
//	live        [proxy, app]
//	reference   [app, debug]
//	result      [app, debug]
func (u *undoer) list(live []any, n *node, intent any, references []any) any {
	desired, _ := intent.([]any)
	configured := n.configured(live, desired)
	for _, removal := range u.unconfiguredRemovals(n, references) {
		for i, element := range n.elements {
			configured[i] = configured[i] || element.isAdded() && mayBeRewriteOf(element.change, removal)
		}
	}
	var visible []visibleElement
	for i, element := range live {
		if n.elements[i].isAdded() && !configured[i] {
			u.hide(n.elements[i].change, nil)
		} else {
			visible = append(visible, visibleElement{value: element, index: i})
		}
	}
	if n.order != nil {
		visible = u.order(visible, n, references)
	}

	inIntent := alignWith(intent, visible)
	inReferences := make([]aligned, len(references))
	for r, reference := range references {
		inReferences[r] = alignWith(reference, visible)
	}
	for pos, element := range visible {
		if n.elements[element.index] == nil || configured[element.index] {
			continue
		}
		nested := make([]any, len(references))
		for r := range references {
			nested[r] = inReferences[r].at(pos)
		}
		if visible[pos].value = u.value(element.value, n.elements[element.index], inIntent.at(pos), nested); visible[pos].value == nil {
			visible[pos].value = map[string]any{}
		}
	}
	// A webhook may have swapped a removed element for an added one. If that has
	// drifted, restoring the removed one would hide the drift.
	if len(n.removed) > 0 && !n.childDrifted {
		visible = u.reinsert(visible, n.removed, inReferences)
	}
	if n.visible = visible; len(visible) == 0 && (live == nil || intent == nil && len(live) > 0) {
		return nil
	}
	return valuesOf(visible)
}

// unconfiguredRemovals returns the removals of elements that no reference has. Somebody
// other than Terraform put those in the list, so an added element that a webhook
// may have made from one is drift, and stays visible.
func (u *undoer) unconfiguredRemovals(n *node, references []any) []*change {
	return slices.DeleteFunc(slices.Clone(n.removed), func(c *change) bool {
		return slices.ContainsFunc(references, func(reference any) bool {
			list, _ := reference.([]any)
			return slices.ContainsFunc(list, func(element any) bool { return c.Replaced(element, u.inSchema) })
		})
	})
}

// mayBeRewriteOf reports whether a webhook may have made the added element from the
// removed one: it has no key, or the two differ in nothing but their key.
func mayBeRewriteOf(added, removed *change) bool {
	if removed.Outright {
		return false
	}
	key := added.Path.Last().Key
	return key == record.ByContent || key == record.ByValue ||
		!slices.ContainsFunc(removed.WasFields.Missing(added.Fields, nil), func(field []string) bool { return strings.Join(field, ".") != key })
}

// order returns the elements in a reference's order, if that is the order that
// admission changed. Otherwise it returns them as they are.
func (u *undoer) order(visible []visibleElement, n *node, references []any) []visibleElement {
	for _, reference := range references {
		origins := alignWith(reference, visible).origins
		if slices.Contains(origins, record.NoIndex) {
			continue
		}
		rank := make(map[int]int, len(visible))
		for pos, element := range visible {
			rank[element.index] = origins[pos]
		}
		sorted := slices.SortedFunc(slices.Values(visible), func(a, b visibleElement) int { return cmp.Compare(rank[a.index], rank[b.index]) })
		notInjected := slices.DeleteFunc(slices.Clone(sorted), func(element visibleElement) bool { return n.elements[element.index].isAdded() })
		if record.OrderSum(valuesOf(notInjected)) == n.order.Was {
			u.hide(n.order, nil)
			return sorted
		}
	}
	return visible
}

// reinsert puts removed elements back from the first reference that has any,
// each behind the element that it follows there:
//
//	visible     [a, c]
//	reference   [a, b, c]
//	result      [a, b, c]
func (u *undoer) reinsert(visible []visibleElement, removed []*change, references []aligned) []visibleElement {
	for _, reference := range references {
		removals, missing := map[int]*change{}, record.Unpaired(reference.origins, len(reference.list))
		for _, i := range missing {
			element := reference.list[i]
			if pos := slices.IndexFunc(removed, func(c *change) bool { return !c.hidden && c.Replaced(element, u.inSchema) }); pos >= 0 {
				u.hide(removed[pos], element)
				removals[i] = removed[pos]
			}
		}
		if len(removals) == 0 {
			continue
		}
		var result []visibleElement
		// Somebody may have deleted an element in between.
		restoreFrom := func(i int) {
			for ; slices.Contains(missing, i); i++ {
				if removals[i] != nil {
					result = append(result, visibleElement{value: reference.list[i], index: record.NoIndex, removal: removals[i]})
				}
			}
		}
		restoreFrom(0)
		for pos, element := range visible {
			result = append(result, element)
			if origin := reference.origins[pos]; origin != record.NoIndex {
				restoreFrom(origin + 1)
			}
		}
		return result
	}
	return visible
}
