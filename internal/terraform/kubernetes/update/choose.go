package update

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/hooktrail/hooktrail/internal/denial"
	"github.com/hooktrail/hooktrail/internal/dryrun"
	"github.com/hooktrail/hooktrail/internal/injection"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

// choice is a draft after admission was asked.
type choice struct {
	values values
	// stamps are the injections that admission makes differently on every call.
	stamps []*jsondiff.Change
	// target and predicted are those of the [Decision].
	target, predicted map[string]any
	unanswered        error
}

// chooser makes the dry runs for one draft.
type chooser struct {
	*draft
	series  *dryrun.Series
	inquiry *injection.Inquiry
	// withNewInjections adds what a new object gets and the live one never had. It is set only for a readmission.
	withNewInjections func(object map[string]any) map[string]any
}

// choose asks admission if there is an injection to decide on, or if new ones are sought.
func (d *draft) choose(ctx context.Context, admission dryrun.Admission, seeksNew bool) choice {
	kept := d.allKept()
	chosen := choice{values: kept, target: d.withControllers(d.with(d.intent.Object, kept))}
	question := injection.Question{Bare: d.intent.Object, Without: func(leftOut map[*jsondiff.Change]bool) map[string]any {
		rest := maps.Clone(kept)
		maps.DeleteFunc(rest, func(c *jsondiff.Change, _ any) bool { return leftOut[c] })
		return d.toAsk(d.with(d.intent.Object, rest))
	}}
	for _, c := range d.candidates {
		if !c.isFixed {
			question.About = append(question.About, c.Change)
		}
	}
	if len(question.About) == 0 && !seeksNew || d.noDryRuns {
		return chosen
	}
	c := chooser{draft: d, series: dryrun.NewSeries(ctx, admission, d.explanation.Schema, d.explanation.Live)}
	if c.inquiry = injection.Ask(c.series, question); c.inquiry.Updated != nil {
		chosen = c.confirmed(c.judged())
	}
	chosen.unanswered = cmp.Or(c.series.Fault(), c.inquiry.Refusal, chosen.unanswered)
	return chosen
}

// judged applies the package's table to each injection.
func (c *chooser) judged() choice {
	chosen := choice{values: c.allKept()}
	var unmade []candidate
	for _, in := range c.candidates {
		if !c.inquiry.CanLeaveOut(in.Change) {
			continue
		}
		judge := c.judgeValue
		if in.IsAtomicList() {
			judge = c.judgeList
		}
		if isMade := judge(in, &chosen); !isMade {
			unmade = append(unmade, in)
		}
	}
	for _, in := range c.whichGo(unmade, &chosen) {
		delete(chosen.values, in.Change)
	}
	if c.readmit {
		c.findNewInjections()
	}
	return chosen
}

// judgeValue reports whether admission makes the injection today, and if so says what to send.
func (c *chooser) judgeValue(in candidate, chosen *choice) (isMade bool) {
	switch verdict := c.inquiry.Judge(in.Change); {
	case verdict.By == nil:
		return false
	case verdict.Outcome == dryrun.Stamp:
		chosen.stamps = append(chosen.stamps, in.Change) // A new one could replace the pods for nothing.
	case verdict.Outcome == dryrun.Unknown:
	case !verdict.By.IsCreation():
		delete(chosen.values, in.Change)
	case verdict.Outcome == dryrun.Different && c.readmit:
		chosen.values[in.Change] = verdict.Made.After
	}
	return true
}

// judgeList is [chooser.judgeValue] for a list without keys. If admission acts on it, it becomes what a new object would get.
func (c *chooser) judgeList(in candidate, chosen *choice) (isMade bool) {
	updated, isUnchanged := c.inquiry.Updated, in.Fits(in.intended)
	byUpdate := updated.Counterpart(in.Change)
	if isUnchanged && byUpdate != nil && jsondiff.Equal(byUpdate.After, in.After) {
		delete(chosen.values, in.Change)
		return true
	}
	created, _ := c.inquiry.Created()
	byCreation := created.Counterpart(in.Change)
	switch {
	case byUpdate == nil && byCreation == nil:
		return false
	case isUnchanged && byCreation != nil && jsondiff.Equal(byCreation.After, in.After):
	case isUnchanged && (created.Compare(in.Change) == dryrun.Stamp || byCreation == nil && updated.Compare(in.Change) == dryrun.Stamp):
		chosen.stamps = append(chosen.stamps, in.Change)
	case byUpdate != nil && (byCreation == nil || jsondiff.Equal(byUpdate.After, byCreation.After)):
		delete(chosen.values, in.Change)
	case created.IsFitToSend(in.Change):
		chosen.values[in.Change] = byCreation.After
	case byUpdate != nil:
		delete(chosen.values, in.Change)
	}
	return true
}

// whichGo picks from the injections that admission does not make today those that the configuration has opted out of.
// The rest may be the work of a webhook that is gone or that skips dry runs, and stay unless a readmission is asked for.
func (c *chooser) whichGo(unmade []candidate, chosen *choice) []candidate {
	if len(unmade) == 0 {
		return nil
	}
	_, err := c.inquiry.Created()
	if c.readmit {
		if chosen.unanswered = err; err != nil {
			return nil
		}
		return unmade
	}
	earlier := values{}
	for _, in := range c.injected.Changes {
		earlier[in] = in.After
	}
	for _, in := range unmade {
		delete(earlier, in.Change)
	}
	// A refusal leaves these nil, and the injection in doubt.
	updatedBefore, _ := c.series.Update(c.toAsk(c.with(c.bare, earlier)))
	var createdBefore *dryrun.Run
	if err == nil {
		createdBefore, _ = c.series.Create(c.bare)
	}
	return slices.DeleteFunc(unmade, func(in candidate) bool {
		return updatedBefore.Counterpart(in.Change) == nil && createdBefore.Counterpart(in.Change) == nil
	})
}

// findNewInjections looks for what only a new object gets, and the live one lacks.
func (c *chooser) findNewInjections() {
	isKnown := map[string]bool{}
	for _, in := range c.injected.Changes {
		isKnown[in.ID] = true
	}
	created, err := c.inquiry.Created()
	if err != nil {
		return
	}
	c.withNewInjections = func(object map[string]any) map[string]any {
		return created.Made.Apply(object, func(made *jsondiff.Change) bool {
			isNew := !isKnown[made.ID] && !c.explanation.Resource.IsDefault(c.explanation.Live, made) && !made.Repeats()
			return isNew && c.inquiry.Updated.Counterpart(made) == nil && created.IsSteady(made)
		})
	}
}

// confirmed has the cluster try the chosen values together, and mends what only shows then.
func (c *chooser) confirmed(chosen choice) choice {
	tried, err := c.try(chosen)
	if denial.IsRefusal(err) && c.withNewInjections != nil {
		// Some fields can only be set on creation.
		c.withNewInjections = nil
		tried, err = c.try(chosen)
	}
	if err != nil {
		return c.fallBack(tried, err)
	}
	// Admission may put the injections that it repeats into other places. Sending them keeps their order.
	revisions := c.revisions(tried)
	if !slices.ContainsFunc(revisions, func(r Revision) bool { return r.Op == record.Reordered }) {
		return tried
	}
	inOrder := c.revised(chosen, func(in candidate) bool {
		made := c.inquiry.Updated.Counterpart(in.Change)
		return made != nil && jsondiff.Equal(made.After, in.After)
	}, candidate.kept)
	if inOrder, err = c.try(inOrder); err == nil && len(c.revisions(inOrder)) < len(revisions) {
		return inOrder
	}
	return tried
}

// revised returns a choice with other values for the selected injections.
func (c *chooser) revised(chosen choice, selected func(candidate) bool, value func(candidate) any) choice {
	chosen.values = maps.Clone(chosen.values)
	for _, in := range c.candidates {
		if selected(in) {
			chosen.values[in.Change] = value(in)
		}
	}
	return chosen
}

func intended(in candidate) any { return in.intended }

// try fills in the target of a choice, and its prediction if the cluster accepts that. A webhook
// that appends without looking would add again what is sent of its work, so that is left out.
func (c *chooser) try(chosen choice) (choice, error) {
	object := c.with(c.intent.Object, chosen.values)
	if c.withNewInjections != nil {
		object = c.withNewInjections(object)
	}
	chosen.target, chosen.predicted = c.withControllers(object), nil
	run, err := c.inquiry.Updated, error(nil)
	if !jsondiff.Equal(chosen.target, dryrun.Content(run.Sent)) {
		run, err = c.series.Update(chosen.target)
	}
	// A stamp in a list is never repeated as it is, so the list's growing gives that webhook away.
	isStampedAgain := func(in candidate) bool {
		made := run.Counterpart(in.Change)
		return in.IsAtomicList() && made != nil && onlyAdds(made) && slices.Contains(chosen.stamps, in.Change) && !jsondiff.Equal(chosen.values[in.Change], in.intended)
	}
	if slices.ContainsFunc(c.candidates, isStampedAgain) {
		return c.try(c.revised(chosen, isStampedAgain, intended))
	}
	var answer map[string]any
	if err == nil {
		answer = run.Answer
	}
	if fewer := withoutRepeated(c.explanation.Schema, c.intent.Object, chosen.target, answer, err); fewer != nil {
		chosen.target = fewer
		run, err = c.series.Update(fewer)
	}
	if err == nil {
		chosen.predicted = run.Answer
	}
	return chosen, err
}

// fallBack looks for an update that the cluster accepts, losing as little as it can.
// If there is none, the write goes out as chosen, and fails with the cluster's own words.
func (c *chooser) fallBack(refused choice, cause error) choice {
	if !denial.IsRefusal(cause) {
		refused.unanswered = cause
		return refused
	}
	// A sidecar that is injected on creation may mount a volume that now has another name.
	isRenewable := func(in candidate) bool {
		_, isSent := refused.values[in.Change]
		if !isSent || in.isFixed {
			return false
		}
		created, _ := c.inquiry.Created()
		return created.Compare(in.Change) == dryrun.Different
	}
	renewed := func(in candidate) any {
		created, _ := c.inquiry.Created()
		return created.Counterpart(in.Change).After
	}
	for _, alternative := range []func() choice{
		func() choice { return choice{values: c.allKept(), stamps: refused.stamps} },
		func() choice { return c.revised(refused, func(in candidate) bool { return in.isStranded }, intended) },
		func() choice { return c.revised(refused, isRenewable, renewed) },
	} {
		if other := alternative(); !maps.EqualFunc(other.values, refused.values, jsondiff.Equal) {
			if other, err := c.try(other); err == nil {
				return other
			}
		}
	}
	return refused
}
