package jsondiff

import (
	"cmp"
	"maps"
	"slices"
)

// Site is the place of a change in a target, which is a third version of the object.
type Site struct {
	// Value is what the target has there, and Beside what the object beside it has. For a change
	// of order, each is the change's Before or After if the elements stand in that order.
	Value, Beside any
	// IsOrphaned is true if the target lacks a container around the place that the earlier object has.
	IsOrphaned bool
}

// Edit returns a copy of target with the result of edit in the place of each change. It passes over
// the changes within an element that the target lacks. A container that came with the changes goes
// when it is left empty, unless the object beside has it too.
func (d Delta) Edit(target, beside map[string]any, edit func(*Change, Site) any) map[string]any {
	at := Site{Value: target, Beside: beside}
	result, _ := editor(edit).value(d.root, at).(map[string]any)
	return result
}

// Sites returns the place of each change that [Delta.Edit] would visit.
func (d Delta) Sites(target map[string]any) map[*Change]Site {
	sites := make(map[*Change]Site, len(d.Changes))
	d.Edit(target, target, func(c *Change, at Site) any {
		sites[c] = at
		return at.Value
	})
	return sites
}

// Apply makes the selected changes in a copy of target, as far as [Change.Onto] allows. A nil function selects all.
//
//	before   [app:1]
//	after    [proxy, app:1]
//	target   [app:2, cache]
//	result   [proxy, app:2, cache]
func (d Delta) Apply(target map[string]any, selected func(*Change) bool) map[string]any {
	return d.Edit(target, target, func(c *Change, at Site) any {
		if selected != nil && !selected(c) {
			return at.Value
		}
		return c.Onto(at.Value)
	})
}

// Fits reports whether a value is the one that the change starts from. A list may lack the API server's defaults.
func (c *Change) Fits(value any) bool {
	return Equal(value, c.Before) || c.IsAtomicList() && Equal(WithDefaults(c.Schema, value, c.Before), c.Before)
}

// Onto returns what the change makes of a value. A value that it does not start from stays
// as it is, except that a list without keys gets the elements that were added at either end.
func (c *Change) Onto(value any) any {
	if c.Fits(value) {
		return c.After
	}
	if list, isList := value.([]any); c.IsAtomicList() && (isList || value == nil) {
		if head, tail := c.Ends(); len(head)+len(tail) > 0 {
			return c.Surrounded(list, head, tail)
		}
	}
	return value
}

type editor func(*Change, Site) any

func (edit editor) value(n *node, at Site) any {
	switch {
	case n == nil:
		return at.Value
	case n.change != nil:
		return edit(n.change, at)
	}
	at.IsOrphaned = at.IsOrphaned || at.Value == nil && n.before != nil
	object, isObject := at.Value.(map[string]any)
	list, isList := at.Value.([]any)
	var result any
	var length int
	switch isListNode := n.beforeIDs != nil; {
	case isListNode && (isList || at.Value == nil):
		edited := edit.list(n, list, at)
		result, length = edited, len(edited)
	case !isListNode && (isObject || at.Value == nil):
		edited := edit.object(n, object, at)
		result, length = edited, len(edited)
	default:
		return at.Value
	}
	cameWithChanges, wentWithChanges := n.before == nil && at.Beside == nil, n.after == nil && len(object)+len(list) > 0
	if length == 0 && (at.Value == nil || cameWithChanges || wentWithChanges) {
		return nil
	}
	return result
}

func (edit editor) object(n *node, target map[string]any, at Site) map[string]any {
	result := make(map[string]any, len(target))
	maps.Copy(result, target)
	beside, _ := at.Beside.(map[string]any)
	for _, name := range n.names {
		if result[name] = edit.value(n.children[name], Site{target[name], beside[name], at.IsOrphaned}); result[name] == nil {
			delete(result, name)
		}
	}
	return result
}

func (edit editor) list(n *node, target []any, at Site) []any {
	besideList, _ := at.Beside.([]any)
	ids, besideIDs := elementIDs(n.schema, target), elementIDs(n.schema, besideList)
	elements, beside := byID(ids, target), byID(besideIDs, besideList)
	for _, id := range n.names {
		if child := n.children[id]; child.change != nil || elements[id] != nil {
			elements[id] = edit.value(child, Site{elements[id], beside[id], at.IsOrphaned})
		}
	}
	ids = slices.DeleteFunc(ids, func(id string) bool { return elements[id] == nil })
	if n.order != nil {
		had := n.orderOf(ids)
		switch wanted := edit(n.order, Site{had, n.orderOf(besideIDs), at.IsOrphaned}); {
		case Equal(wanted, had):
		case Equal(wanted, n.order.After):
			ids = sortedLike(ids, n.afterIDs)
		default:
			ids = sortedLike(ids, n.beforeIDs)
		}
	}
	ids = withNewElements(withNewElements(ids, n.beforeIDs, elements), n.afterIDs, elements)
	result := make([]any, len(ids))
	for i, id := range ids {
		result[i] = elements[id]
	}
	return result
}

func byID(ids []string, list []any) map[string]any {
	elements := make(map[string]any, len(ids))
	for i, id := range ids {
		elements[id] = list[i]
	}
	return elements
}

// orderOf returns the [Site.Value] of a list for the change of its order.
func (n *node) orderOf(ids []string) any {
	inBoth, present := indexOf(n.afterIDs), indexOf(ids)
	inBefore := indexOf(n.beforeIDs)
	maps.DeleteFunc(inBoth, func(id string, _ int) bool {
		_, isEarlier := inBefore[id]
		_, isPresent := present[id]
		return !isEarlier || !isPresent
	})
	switch has := among(ids, inBoth); {
	case slices.Equal(has, among(n.beforeIDs, inBoth)):
		return n.order.Before
	case slices.Equal(has, among(n.afterIDs, inBoth)):
		return n.order.After
	default:
		return has
	}
}

// sortedLike puts IDs into the order of a model. One that the model lacks stays behind the one that it follows.
func sortedLike(ids, model []string) []string {
	ranks := indexOf(model)
	var runs [][]string
	for _, id := range ids {
		if _, isRanked := ranks[id]; isRanked || runs == nil {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], id)
	}
	slices.SortStableFunc(runs, func(a, b []string) int { return cmp.Compare(ranks[a[0]], ranks[b[0]]) })
	return slices.Concat(runs...)
}

// withNewElements adds the IDs that have an element and no position yet. Each goes behind
// the one that it follows in the model. Those that come last there go behind all others.
//
//	model    [a, x, b, y]
//	ids      [a, b, c]
//	result   [a, x, b, c, y]
func withNewElements(ids, model []string, elements map[string]any) []string {
	const front = ""
	placed, behind, anchor := indexOf(ids), map[string][]string{}, front
	var run []string
	for _, id := range model {
		_, isPlaced := placed[id]
		if !isPlaced && elements[id] != nil {
			run = append(run, id)
		} else if isPlaced {
			behind[anchor], run, anchor = run, nil, id
		}
	}
	result := behind[front]
	for _, id := range ids {
		result = append(append(result, id), behind[id]...)
	}
	return append(result, run...)
}
