package helm

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/hooktrail/hooktrail/internal/dryrun"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin"
	"github.com/hooktrail/hooktrail/internal/terraform/summary"
	"github.com/hooktrail/hooktrail/record"
)

// finding is one drifted place.
type finding struct {
	object record.Subject
	summary.Drift
	// obstacle says why the drift cannot be healed, if it cannot.
	obstacle error
}

func (f finding) key() string { return findingPrefix + f.object.String() + ": " + f.Path }

// sharesObjectWith reports whether a key is that of a finding in the same object.
func (f finding) sharesObjectWith(key string) bool {
	return strings.HasPrefix(key, finding{object: f.object}.key())
}

// outcome is what a check has found in one object.
type outcome struct {
	*object
	findings  []finding
	tolerated []summary.Hidden
	// healed is the object without the findings that can be healed, or nil if there are none.
	healed map[string]any
	// unchecked says why the object could not be checked. Fault is the failure of a dry run that might have changed the result.
	unchecked, fault error
}

// checker checks the objects of one release.
type checker struct {
	*release
	noDryRuns bool
	// only limits the findings to those that a plan has listed. Nil means no limit.
	only listedFindings
}

// objectsAtOnce bounds the requests of one release. Terraform refreshes ten releases at once.
const objectsAtOnce = 4

func (c checker) checkAll(ctx context.Context) []outcome {
	outcomes, turns := make([]outcome, len(c.objects)), make(chan struct{}, objectsAtOnce)
	var checking sync.WaitGroup
	for i, declared := range c.objects {
		turns <- struct{}{}
		checking.Go(func() {
			outcomes[i] = c.check(ctx, declared)
			<-turns
		})
	}
	checking.Wait()
	return outcomes
}

func (c checker) check(ctx context.Context, declared map[string]any) outcome {
	result := outcome{object: &object{desired: declared}}
	result.unchecked = plugin.Recovering(func() (err error) {
		switch result.object, err = c.get(ctx, declared); {
		case err != nil:
			return err
		case result.live != nil:
			return c.checkContent(ctx, &result)
		}
		missing := finding{object: result.subject(), Drift: summary.Drift{Path: summary.WholeObject, Managers: []string{}}}
		cleansUp := missing.object.Kind == "Job" && jsondiff.At(declared, record.FieldPath("spec", "ttlSecondsAfterFinished")) != nil
		if !cleansUp && c.wants(missing) {
			result.findings, result.healed = []finding{missing}, result.desired
		}
		return nil
	})
	return result
}

func (c checker) wants(f finding) bool { return c.only == nil || c.only.has(f) }

func (c checker) checkContent(ctx context.Context, o *outcome) (err error) {
	compared := o.compare(ctx, func() (isAutoscaled bool) {
		isAutoscaled, err = o.isAutoscaled(ctx)
		return isAutoscaled || err != nil
	})
	for _, change := range compared.tolerated {
		o.tolerated = append(o.tolerated, summary.Hidden{
			Path: withoutValues(change.Path), Op: change.Op, By: record.Controller, User: compared.managersAt(change.Location)[0].Name, Evidence: summary.Rule,
		})
	}
	findingOf := func(edit *jsondiff.Change) finding {
		f := finding{object: o.subject(), Drift: summary.Drift{Path: withoutValues(edit.Path), Managers: []string{}}}
		if edit.Op != record.Removed {
			f.Managers = append(f.Managers, ownership.Names(compared.managersAt(edit.Location))...)
		}
		return f
	}
	edits := slices.DeleteFunc(slices.Clone(compared.edits.Changes), func(edit *jsondiff.Change) bool { return !c.wants(findingOf(edit)) })
	if len(edits) == 0 {
		return err
	}

	var series *dryrun.Series
	if !c.noDryRuns {
		series = dryrun.NewSeries(ctx, o.object, compared.Schema, o.live)
		defer func() { o.fault = series.Fault() }()
	}
	r := compared.planRepair(edits, series)
	for _, edit := range edits {
		f := findingOf(edit)
		_, isUndone := r.values[edit]
		if f.obstacle = r.obstacles[edit]; isUndone || f.obstacle != nil {
			o.findings = append(o.findings, f)
		}
	}
	if len(r.values) > 0 {
		o.healed = r.object()
	}
	return err
}
