package update

import (
	"slices"

	"github.com/hooktrail/hooktrail/internal/dryrun"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

// An added element that resembles a removed one counts as its rewrite: it is never sent beside
// the original, and goes when that goes. Only dry runs can show that the two are unrelated.
//
//	configured [--a=1]   one webhook removes --a=1   another adds --a=2, on creation

// keepRemovalsBeside sends a repeated removal as it is if a kept addition resembles it, since admission would not put that back.
func (q *inquiry) keepRemovalsBeside(unmade []*injection, updated *dryrun.Probe) {
	for _, in := range unmade {
		if !q.keeps(in) || in.Op != record.Added {
			continue
		}
		for _, removal := range q.open {
			if q.verdicts[removal] != repeat || !resembles(in.Change, removal.Change) {
				continue
			}
			// Admission needs the original to make its rewrite.
			repeated := updated.Counterpart(removal.Change)
			if !slices.ContainsFunc(updated.Made.Changes, func(made *jsondiff.Change) bool { return resembles(made, repeated) }) {
				q.verdicts[removal] = keep
			}
		}
	}
}

func resembles(addition, removal *jsondiff.Change) bool {
	return addition.Op == record.Added && addition.Path.Last().IsElement() && removal.Op == record.Removed && removal.Path.Last().IsElement() &&
		slices.Equal(removal.Location, addition.Location[:len(addition.Location)-1]) && jsondiff.IsVersionOf(removal.Before, addition.After)
}

// keepUnrelated keeps the obsolete elements that a new object still gets, unless the update leaves another version in their list.
func (q *inquiry) keepUnrelated() {
	lost := slices.DeleteFunc(slices.Clone(q.obsolete), func(c *jsondiff.Change) bool {
		list, isKnown := q.listOf(c, q.predicted)
		return !isKnown || hasVersionOf(list, c)
	})
	if len(lost) == 0 || q.created != nil {
		return
	}
	created, err := q.create(q.bare)
	if err != nil {
		return
	}
	var unrelated []*jsondiff.Change
	for _, c := range lost {
		if created.Repeats(c) {
			unrelated = append(unrelated, created.Counterpart(c))
		}
	}
	x := q.decision
	x.created = q.fromCreation(created, func(made *jsondiff.Change) bool {
		return slices.ContainsFunc(unrelated, func(addition *jsondiff.Change) bool { return made == addition || resembles(addition, made) })
	})
	if len(unrelated) > 0 && q.confirm(&x) == nil {
		q.decision = x
	}
}

// dropOutlivedRewrites lets a kept rewrite go if the update sends its original again. That happens
// once somebody has edited another injection in the list, since no removal is hidden then.
func (q *inquiry) dropOutlivedRewrites(unmade []*injection) {
	outlived := slices.DeleteFunc(slices.Clone(unmade), func(in *injection) bool {
		if !q.keeps(in) || !in.isRewrite || slices.ContainsFunc(q.injected.Changes, func(c *jsondiff.Change) bool { return resembles(in.Change, c) }) {
			return true
		}
		list, _ := q.listOf(in.Change, q.bare)
		return !hasVersionOf(list, in.Change)
	})
	if len(outlived) == 0 {
		return
	}
	withoutOriginals, err := q.create(q.visible)
	for _, in := range outlived {
		if err == nil && !in.isMadeBy(withoutOriginals) {
			q.verdicts[in] = drop
		}
	}
}

// listOf returns an added element's list in another version of the object, unless an element around it has
// no counterpart there. The path would not do: it names an element without a key by its live content.
func (d *draft) listOf(addition *jsondiff.Change, object map[string]any) (list []any, isKnown bool) {
	var live, other any = d.unpadded, object
	for i, position := range addition.Location[:len(addition.Location)-1] {
		if position.Index == record.NoIndex {
			live, other = asObject(live)[position.Field], asObject(other)[position.Field]
			continue
		}
		liveList, _ := live.([]any)
		otherList, _ := other.([]any)
		index := slices.Index(jsondiff.Align(addition.Path[i-1].Field, liveList, otherList), position.Index)
		if index < 0 {
			return nil, false
		}
		live, other = liveList[position.Index], otherList[index]
	}
	list, _ = other.([]any)
	return list, true
}

// hasVersionOf reports whether a list has an added element, or another version of it.
func hasVersionOf(list []any, addition *jsondiff.Change) bool {
	return slices.ContainsFunc(list, func(element any) bool {
		return jsondiff.Alike(element, addition.After) || jsondiff.IsVersionOf(element, addition.After)
	})
}
