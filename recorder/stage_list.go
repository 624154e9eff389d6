package recorder

import (
	"cmp"
	"slices"

	"github.com/hooktrail/hooktrail/record"
)

func (s *stage) advanceList(before, after []any, p *pins, path record.Path) *pins {
	if slices.EqualFunc(before, after, same) {
		return p
	}
	old := p.list()
	next := listPins{elements: map[int]*pins{}, removed: old.removed}
	origins, steps := record.Align(before, after), readableSteps(after, path)
	lostAddition := false
	for i, origin := range origins {
		var child *pins
		if origin == record.NoIndex {
			child = s.advanceValue(nil, after[i], nil, append(path, steps[i]))
			if child == nil {
				next.removed = withoutElement(next.removed, after[i], steps[i])
			}
		} else {
			child = s.advance(before[origin], after[i], old.elements[origin], append(path, steps[i]))
			lostAddition = lostAddition || old.elements[origin].isAdded() && !child.isAdded()
		}
		if child != nil {
			next.elements[i] = child
		}
	}
	var removed []*pin
	if gone := record.Unpaired(origins, len(before)); len(gone) > 0 {
		oldSteps := record.Steps(before)
		for _, i := range gone {
			child := s.advanceValue(before[i], nil, old.elements[i], append(path, oldSteps[i]))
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
	next.order, next.orderDrift = s.advanceOrder(before, after, origins, old, next, path)
	return &pins{listPins: next}
}

// withoutElement drops the removal of an element that Terraform submits again.
func withoutElement(removed []*pin, element any, step record.Step) []*pin {
	if len(removed) == 0 {
		return nil
	}
	sum := record.Sum(element)
	return slices.DeleteFunc(slices.Clone(removed), func(p *pin) bool { return p.step == step || p.Was == sum })
}

// advanceOrder follows the order of the elements that nobody injected.
func (s *stage) advanceOrder(before, after []any, origins []int, old, next listPins, path record.Path) (*pin, *orderDrift) {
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
	was, is := record.OrderSum(old.own(before)), record.OrderSum(next.own(after))
	switch {
	case old.orderDrift != nil && is == old.orderDrift.sum:
		return old.orderDrift.order, nil
	case old.orderDrift != nil || was == is:
		return old.order, old.orderDrift
	}
	e, vouched := s.vouch(change{path: path, before: before, after: after, pinned: old.order})
	switch {
	case !vouched && s.drifts():
		return nil, &orderDrift{sum: was, order: old.order}
	case !vouched || !moved:
		return nil, nil
	case old.order != nil:
		e.Was = old.order.Was
	default:
		slices.SortFunc(kept, byOrigin)
		submitted := make([]any, len(kept))
		for n, i := range kept {
			submitted[n] = after[i]
		}
		e.Was = record.OrderSum(submitted)
	}
	e.Op = record.Reordered
	return &pin{Entry: e, fresh: true}, nil
}
