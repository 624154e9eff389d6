package recorder

import (
	"cmp"
	"slices"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

// trackList pairs the elements of both versions of a keyed list, and tracks each pair, each new
// element, each that is gone, and the order.
func (s *stage) trackList(before, after []any, n *node, at place) *node {
	if slices.EqualFunc(before, after, jsondiff.Equal) {
		return n
	}
	old := n.list()
	next := listNode{elements: map[int]*node{}, removed: old.removed}
	path, element := at.path, at.schema.Element()
	origins, steps := jsondiff.Align(at.schema, before, after), record.Steps(path.Last().Field, after)
	lostAddition := false
	for i, origin := range origins {
		var child *node
		if origin == record.NoIndex {
			child = s.trackValue(nil, after[i], nil, append(path, steps[i]))
			if child == nil {
				next.removed = withoutElement(next.removed, after[i], steps[i])
			} else if child.drift != nil {
				s.notePutBack(old.removed, after[i], steps[i])
			}
		} else {
			child = s.track(before[origin], after[i], old.elements[origin], place{append(path, steps[i]), element})
			lostAddition = lostAddition || old.elements[origin].isAdded() && !child.isAdded()
		}
		if child != nil {
			next.elements[i] = child
		}
	}
	var removed []*draft
	if gone := jsondiff.Unpaired(origins, len(before)); len(gone) > 0 {
		oldSteps := record.Steps(path.Last().Field, before)
		for _, i := range gone {
			child := s.trackValue(before[i], nil, old.elements[i], append(path, oldSteps[i]))
			lostAddition = lostAddition || old.elements[i].isAdded()
			if child != nil && child.entry != nil && child.entry.Op == record.Removed {
				child.entry.step = oldSteps[i]
				removed = append(removed, child.entry)
			}
		}
	}
	if lostAddition {
		next.removed = nil
	}
	next.removed = slices.Concat(next.removed, removed)
	next.order, next.orderDrift = s.trackOrder(before, after, origins, old, next, path)
	return &node{listNode: next}
}

// withoutElement drops the removal of an element that Terraform submits again.
func withoutElement(removed []*draft, element any, step record.Step) []*draft {
	if len(removed) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(removed), removes(element, step))
}

// notePutBack counts an element that admission had removed, and that somebody has added again, as an edit of that removal.
func (s *stage) notePutBack(removed []*draft, element any, step record.Step) {
	if len(removed) == 0 {
		return
	}
	if i := slices.IndexFunc(removed, removes(element, step)); i >= 0 {
		s.edited = append(s.edited, removed[i].Entry)
	}
}

func removes(element any, step record.Step) func(*draft) bool {
	sum := record.WasSum(element)
	return func(d *draft) bool { return d.step == step || d.Was == sum }
}

// trackOrder tracks the order of the elements that nobody injected. With + for an
// injected one, [a, b] to [b, a] is a reordering, and [a, b] to [a, +x, b] is none.
func (s *stage) trackOrder(before, after []any, origins []int, old, next listNode, path record.Path) (*draft, *orderDrift) {
	var kept []int
	for i, origin := range origins {
		if origin != record.NoIndex && !next.elements[i].isAdded() {
			kept = append(kept, i)
		}
	}
	byOrigin := func(a, b int) int { return cmp.Compare(origins[a], origins[b]) }
	moved := !slices.IsSortedFunc(kept, byOrigin)
	if !moved && old.order == nil && old.orderDrift == nil {
		return nil, nil
	}
	was, is := record.OrderSum(old.notInjected(before)), record.OrderSum(next.notInjected(after))
	switch {
	case old.orderDrift != nil && is == old.orderDrift.sum:
		return old.orderDrift.order, nil
	case old.orderDrift != nil || was == is:
		return old.order, old.orderDrift
	}
	e, recorded := s.attribute(change{path: path, before: before, after: after, existing: old.order})
	switch {
	case !recorded && s.causesDrift():
		if old.order != nil {
			s.edited = append(s.edited, old.order.Entry)
		}
		return nil, &orderDrift{sum: was, order: old.order}
	case !recorded || !moved:
		return nil, nil
	case old.order != nil:
		e.Was, e.Unverified = old.order.Was, old.order.Unverified
	default:
		slices.SortFunc(kept, byOrigin)
		submitted := make([]any, len(kept))
		for pos, i := range kept {
			submitted[pos] = after[i]
		}
		e.Was = record.OrderSum(submitted)
	}
	e.Op = record.Reordered
	return &draft{Entry: e, isNew: true}, nil
}
