package update

import (
	"maps"
	"slices"

	"github.com/hooktrail/hooktrail/internal/dryrun"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

// settle has the cluster confirm the verdicts together, and mends what only shows then.
func (q *inquiry) settle(updated, created *dryrun.Probe) {
	var err error
	if target := q.targetOf(q.decision); jsondiff.Equal(target, updated.Sent) {
		q.target, q.predicted = target, updated.Answer
	} else if err = q.confirm(&q.decision); err != nil {
		q.fallBack(err, created)
		return
	}
	q.renewPredecessors(updated)
	q.keepOrder()
}

// confirm fills in a decision's target and prediction, if the cluster accepts it.
func (q *inquiry) confirm(x *decision) error {
	target := q.targetOf(*x)
	p, err := q.update(target)
	if err == nil {
		x.target, x.predicted = target, p.Answer
	}
	return err
}

// revised returns the decision with another verdict on the selected injections.
func (q *inquiry) revised(v verdict, selected func(*injection) bool) decision {
	x := q.decision
	x.verdicts = maps.Clone(x.verdicts)
	for _, in := range q.open {
		if selected(in) {
			x.verdicts[in] = v
		}
	}
	return x
}

// fallBack looks for an update that the cluster accepts, losing as little as it can.
// If there is none, the write goes out as decided, and fails with the cluster's own words.
func (q *inquiry) fallBack(cause error, created *dryrun.Probe) {
	cautious := decision{verdicts: q.defaultVerdicts(), varying: q.varying}
	if !IsRefusal(cause) {
		q.decision, q.unanswered = cautious, cause
		return
	}
	// A sidecar that is injected on creation may mount a volume that now has another name.
	isRecreatable := func(in *injection) bool {
		return q.keeps(in) && in.isMadeBy(created) && !created.Repeats(in.Change) && !slices.Contains(q.varying, in)
	}
	candidates := []func() decision{
		func() decision { return cautious },
		func() decision {
			return q.revised(drop, func(in *injection) bool { return q.keeps(in) && in.stranded })
		},
	}
	if slices.ContainsFunc(q.open, isRecreatable) {
		candidates = append(candidates, func() decision {
			recreating := *q
			recreating.decision = q.revised(recreate, isRecreatable)
			recreating.created = recreating.fromCreation(created, func(*jsondiff.Change) bool { return false })
			return recreating.decision
		})
	}
	refused := q.targetOf(q.decision)
	for _, candidate := range candidates {
		if x := candidate(); !jsondiff.Equal(q.targetOf(x), refused) && q.confirm(&x) == nil {
			q.decision = x
			return
		}
	}
}

// renewPredecessors finds the old versions of elements that have no key. Admission
// gives them away: it adds its new element only to a list without the old one.
//
//	live [--proxy=1]   bare [] → [--proxy=2]   kept [--proxy=1] → [--proxy=1]
func (q *inquiry) renewPredecessors(updated *dryrun.Probe) {
	tried := 0
	for _, made := range updated.Made.Changes {
		if made.Op != record.Added || !made.Path.Last().IsElement() || jsondiff.At(q.predicted, made.Path) != nil {
			continue
		}
		list := made.Path[:len(made.Path)-1]
		for _, in := range q.open {
			if !q.keeps(in) || in.byController || in.isOthers || in.Op != record.Added || in.isMadeBy(updated) || !slices.Equal(in.Path[:len(in.Path)-1], list) {
				continue
			}
			if tried++; tried > mostSingled {
				return
			}
			x := q.revised(renew, func(other *injection) bool { return other == in })
			if q.confirm(&x) == nil && jsondiff.At(x.predicted, made.Path) != nil {
				q.decision = x
				break
			}
		}
	}
}

// keepOrder sends the injections that admission would repeat, if it would put them in other places.
func (q *inquiry) keepOrder() {
	isReordering := func(r Revision) bool { return r.Op == record.Reordered }
	isRepeated := func(in *injection) bool { return q.verdicts[in] == repeat }
	revisions := q.revisions(q.decision)
	if !slices.ContainsFunc(revisions, isReordering) || !slices.ContainsFunc(q.open, isRepeated) {
		return
	}
	if x := q.revised(keep, isRepeated); q.confirm(&x) == nil && len(q.revisions(x)) < len(revisions) {
		q.decision = x
	}
}
