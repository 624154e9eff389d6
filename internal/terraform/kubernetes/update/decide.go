package update

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"

	"github.com/hooktrail/hooktrail/internal/dryrun"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

// verdict is what an update does with one injection.
type verdict int

const (
	// keep sends it as it is.
	keep verdict = iota
	// repeat and renew leave it to admission, which makes the same or another value.
	repeat
	renew
	// drop lets it go.
	drop
	// recreate sends what admission gives a new object, because it does not act on updates.
	recreate
)

// decision is a draft after admission was asked.
type decision struct {
	verdicts map[*injection]verdict
	// varying are the injections that admission makes differently on every call.
	varying []*injection
	// created lays on what is taken from the dry run of a creation. It may be nil.
	created func(target map[string]any) map[string]any
	// target is the object to send, and predicted what admission makes of it.
	target, predicted map[string]any
	unanswered        error
}

func (x decision) keeps(in *injection) bool { return x.verdicts[in] == keep }

// inquiry is the series of dry runs for one draft.
type inquiry struct {
	*draft
	ctx       context.Context //nolint:containedctx // An inquiry lasts for one call.
	admission Admission
	decision
}

func (d *draft) decide(ctx context.Context, admission Admission) decision {
	watch := &faultWatch{admission: admission}
	q := &inquiry{draft: d, ctx: ctx, admission: watch}
	q.verdicts = d.defaultVerdicts()
	asked := slices.DeleteFunc(slices.Clone(d.open), func(in *injection) bool { return in.byController || in.isOthers || in.unwanted })
	if len(asked) > 0 && !d.NoDryRuns {
		q.ask(asked)
	}
	if q.target == nil {
		q.target = d.targetOf(q.decision)
		q.predicted = q.target
	}
	if !d.NoDryRuns {
		q.keepUnrelated()
	}
	q.unanswered = cmp.Or(watch.fault, q.unanswered)
	return d.withPaddingUnlessRolling(q.decision)
}

func (d *draft) defaultVerdicts() map[*injection]verdict {
	verdicts := map[*injection]verdict{}
	for _, in := range d.open {
		if verdicts[in] = drop; in.keptByDefault() {
			verdicts[in] = keep
		}
	}
	return verdicts
}

func (d *draft) targetOf(x decision) map[string]any {
	target := d.with(x.keeps)
	if x.created != nil {
		target = x.created(target)
	}
	return target
}

func (q *inquiry) update(sent map[string]any) (*dryrun.Probe, error) {
	answer, err := q.admission.DryRunUpdate(q.ctx, q.live, dryrun.InPlaceOf(q.live, sent))
	if err != nil {
		return nil, err
	}
	return dryrun.NewProbe(q.injected, sent, answer), nil
}

func (q *inquiry) create(object map[string]any) (*dryrun.Probe, error) {
	sent := dryrun.CopyOf(object)
	answer, err := q.admission.DryRunCreate(q.ctx, sent)
	if err != nil {
		return nil, err
	}
	return dryrun.NewProbe(q.injected, sent, answer), nil
}

// isMadeBy reports whether a dry run made the injection, with whatever value.
func (in *injection) isMadeBy(p *dryrun.Probe) bool {
	made := p.Counterpart(in.Change)
	return made != nil && (in.replacedDefault == "" || record.Sum(made.After) != in.replacedDefault)
}

func (q *inquiry) ask(asked []*injection) {
	updated, leftOut := q.updateWithout(asked)
	if updated == nil {
		return
	}
	var unmade, changed []*injection
	for _, in := range leftOut {
		switch {
		case !in.isMadeBy(updated):
			unmade = append(unmade, in)
		case updated.Repeats(in.Change):
			q.verdicts[in] = repeat
		case updated.RepeatsButForBlanks(in.Change): // Without them, the pods would be replaced for nothing.
		default:
			changed = append(changed, in)
		}
	}
	q.judgeChanged(changed, updated, renew, func() (*dryrun.Probe, error) { return q.update(updated.Sent) })
	var created *dryrun.Probe
	if len(unmade) > 0 {
		created = q.judgeUnmade(unmade, updated)
		q.dropOutlivedRewrites(unmade)
		q.keepRemovalsBeside(unmade, updated)
	}
	q.settle(updated, created)
}

// refusesChange matches the API server's complaints about fields that cannot be updated.
var refusesChange = regexp.MustCompile(`(?i)immutable|may not change|may not be changed|Forbidden: .*updates? `)

func isImmutable(err error) bool { return IsRefusal(err) && refusesChange.MatchString(err.Error()) }

// mostSingled bounds the injections that are tried one by one.
const mostSingled = 16

// updateWithout makes a dry run of the update without as many of the injections as
// the cluster allows. It refuses one that lacks an immutable or a required injection.
func (q *inquiry) updateWithout(asked []*injection) (*dryrun.Probe, []*injection) {
	try := func(leftOut []*injection) (*dryrun.Probe, error) {
		return q.update(q.with(func(in *injection) bool { return q.keeps(in) && !slices.Contains(leftOut, in) }))
	}
	best, err := try(asked)
	if err == nil {
		return best, asked
	}
	if IsRefusal(err) {
		_, err = try(nil)
	}
	if q.unanswered = err; err != nil {
		return nil, nil
	}
	var leftOut []*injection
	add := func(more ...*injection) error {
		p, err := try(slices.Concat(leftOut, more))
		if err == nil {
			best, leftOut = p, slices.Concat(leftOut, more)
		}
		return err
	}
	groups := map[string][]*injection{}
	for _, in := range asked {
		part := in.Path[:min(len(in.Path), 2)].String()
		groups[part] = append(groups[part], in)
	}
	for _, part := range slices.Sorted(maps.Keys(groups)) {
		group := groups[part]
		if err := add(group...); IsRefusal(err) && !isImmutable(err) && len(group) > 1 && len(group) <= mostSingled {
			for _, in := range group {
				_ = add(in) // One that cannot be left out is kept.
			}
		}
	}
	return best, leftOut
}

// judgeChanged gives a verdict on the injections that a dry run made differently, unless that was by chance.
func (q *inquiry) judgeChanged(changed []*injection, first *dryrun.Probe, ifStale verdict, again func() (*dryrun.Probe, error)) (second *dryrun.Probe) {
	if len(changed) == 0 {
		return nil
	}
	second, err := again()
	if err != nil {
		q.unanswered = err
		return nil
	}
	for _, in := range changed {
		if q.verdicts[in] = ifStale; dryrun.DiffersOnlyByChance(in.After, first.Counterpart(in.Change), second.Counterpart(in.Change)) {
			q.verdicts[in], q.varying = keep, append(q.varying, in)
		}
	}
	return second
}

// judgeUnmade decides on the injections that the update's dry run did not make. It returns the dry run of a creation.
func (q *inquiry) judgeUnmade(unmade []*injection, updated *dryrun.Probe) *dryrun.Probe {
	created, err := q.create(q.bare)
	var retired, changed []*injection
	for _, in := range unmade {
		switch {
		case !in.isMadeBy(created):
			retired = append(retired, in)
		case created.Repeats(in.Change) || created.RepeatsButForBlanks(in.Change):
			q.verdicts[in] = keep
		case q.Readmit:
			changed = append(changed, in)
		}
	}
	if q.Readmit {
		q.unanswered = err
		q.readmit(retired, changed, updated, created)
		return created
	}
	if len(retired) == 0 {
		return created
	}
	// A refusal leaves these nil, and the injection in doubt.
	updatedBefore, _ := q.update(q.layOn(q.visible, func(in *injection) bool { return !slices.Contains(retired, in) }))
	var createdBefore *dryrun.Probe
	if created != nil {
		createdBefore, _ = q.create(q.visible)
	}
	for _, in := range retired {
		if in.isMadeBy(updatedBefore) || in.isMadeBy(createdBefore) {
			q.verdicts[in] = drop
		}
	}
	return created
}

// readmit brings the injections that no update makes into line with a new object's.
func (q *inquiry) readmit(retired, changed []*injection, updated, created *dryrun.Probe) {
	if created == nil {
		return
	}
	again := func() (*dryrun.Probe, error) { return q.create(q.bare) }
	second := q.judgeChanged(changed, created, recreate, again)
	if len(retired) == 0 && len(changed) == len(q.varyingAmong(changed)) {
		return
	}
	if second == nil {
		second, _ = again()
	}
	for _, in := range retired {
		// An element without a key that differs on every call, such as --id=x7k2, is never made again as it is.
		if !dryrun.DiffersOnlyByChance(in.After, created.Successor(in.Change), second.Successor(in.Change)) {
			q.verdicts[in] = drop
		}
	}
	// A new version of a sidecar may come with a volume that the old one did not need.
	q.created = q.fromCreation(created, func(made *jsondiff.Change) bool {
		isSteady := second != nil && second.At(made.Slot) != nil && jsondiff.Alike(second.At(made.Slot).After, made.After)
		return made.Op == record.Added && isSteady && updated.At(made.Slot) == nil && !q.isDefault(q.live, made)
	})
}

func (q *inquiry) varyingAmong(injections []*injection) []*injection {
	return slices.DeleteFunc(slices.Clone(injections), func(in *injection) bool { return !slices.Contains(q.varying, in) })
}

// fromCreation returns a [decision.created] for the injections to be recreated, and for the further changes that also selects.
func (q *inquiry) fromCreation(created *dryrun.Probe, also func(made *jsondiff.Change) bool) func(map[string]any) map[string]any {
	wanted := map[*jsondiff.Change]bool{}
	for in, v := range q.verdicts {
		if v == recreate {
			wanted[created.Counterpart(in.Change)] = true
		}
	}
	return func(target map[string]any) map[string]any {
		return created.Made.Onto(target, func(made *jsondiff.Change, _ jsondiff.Site) jsondiff.Action { return layIf(wanted[made] || also(made)) })
	}
}
