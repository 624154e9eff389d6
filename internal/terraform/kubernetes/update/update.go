package update

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hooktrail/hooktrail/internal/dryrun"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/apitypes"
	"github.com/hooktrail/hooktrail/record"
)

// Update is one change of a resource. What it does with an injection:
//
//	the configuration now sets that field               sends the configuration's value
//	admission makes it on this update too               leaves it to admission
//	admission would make it for the old configuration
//	and not for the new one                             lets it go
//	anything else                                       keeps it exactly
type Update struct {
	Resource
	// Render returns the provider's JSON for the prior and for the planned state.
	// It is called only for an object that has injections, or had them in the plan.
	Render func() (before, after map[string]any, err error)
	// Patch makes a typed resource's change to an object. Without it, the change is the one between the renderings.
	Patch func(object map[string]any) (map[string]any, error)
	// Body is what a manifest or a part would apply, and Force whether it overrules other managers.
	Body  map[string]any
	Force bool
	// Uncompared are a manifest's computed_fields, in which a plan shows no removal.
	Uncompared []record.Path

	// HiddenInPlan are the entries that explained the object when it was planned.
	HiddenInPlan []record.Entry

	// AsPlanned is for a plan that was made without hooktrail, and shows the removal of the injections in state.
	AsPlanned bool
	// NoDryRuns keeps every injection, unasked.
	NoDryRuns bool
	// Readmit also renews or removes the injections that admission would not give a new object.
	Readmit bool
}

// ErrUnreadable means that the object could not be read, so that nothing was sent.
var ErrUnreadable = errors.New("the object could not be read, and was not updated")

// Prediction says what an update would do beyond Terraform's own change.
type Prediction struct {
	Revisions []Revision
	// Unanswered is why admission could not be asked, so that injections are kept.
	Unanswered error
}

// Predict writes nothing.
func (u Update) Predict(ctx context.Context, admission Admission, live map[string]any) (Prediction, error) {
	entries := u.Evidence(live).Entries
	if len(entries) == 0 {
		return Prediction{}, nil
	}
	d, err := u.draft(u.withOwnersMended(live, entries), entries)
	if err != nil {
		return Prediction{}, err
	}
	decided := d.decide(ctx, admission)
	return Prediction{d.revisions(decided), decided.unanswered}, nil
}

// attempts bounds the writes that meet a newer version of the object.
const attempts = 20

// Send makes the update. It returns the stored object and the resource's new
// memory. After an error the old memory still holds, unless that error is [ErrForgotten].
func (u Update) Send(ctx context.Context, cluster Cluster) (map[string]any, Memory, error) {
	var s sending
	for attempt := 1; ; attempt++ {
		result, err := s.try(ctx, u, cluster)
		if err == nil {
			memory, err := s.memoryAfter(ctx, cluster, result)
			return result, memory, err
		}
		if !isStale(err) || attempt == attempts {
			return nil, Memory{}, err
		}
		select {
		case <-ctx.Done():
			return nil, Memory{}, ctx.Err()
		case <-time.After(time.Duration(attempt-1) * 10 * time.Millisecond):
		}
	}
}

// sending is what an attempt leaves for the next.
type sending struct {
	*draft
	decided decision
}

func (s *sending) try(ctx context.Context, u Update, cluster Cluster) (map[string]any, error) {
	stored, err := cluster.Get(ctx)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnreadable, err)
	}
	entries := u.Evidence(stored).Entries
	live := u.withOwnersMended(stored, entries)
	// A controller that keeps writing the status must not make us ask admission again and again.
	if s.draft != nil && jsondiff.Equal(dryrun.Content(live), dryrun.Content(s.live)) && record.Text(live) == record.Text(s.live) {
		s.live = live
	} else if s.draft, err = u.draft(live, entries); err == nil {
		s.decided = s.decide(ctx, cluster)
	} else {
		return nil, err
	}
	if errors.Is(s.decided.unanswered, ErrNoAnswer) {
		return nil, fmt.Errorf("nothing was written, because %w. Apply again, or keep every injection with --no-dry-runs", s.decided.unanswered)
	}
	if u.Style == Typed {
		return cluster.Update(ctx, live, s.withTakeovers(dryrun.InPlaceOf(live, s.decided.target)))
	}
	if stored, err = s.mendOwners(ctx, cluster, stored, s.decided); err != nil {
		return nil, err
	}
	return s.apply(ctx, cluster, stored, s.decided)
}

// memoryAfter returns the resource's memory once the update is stored.
func (d *draft) memoryAfter(ctx context.Context, admission Admission, result map[string]any) (_ Memory, err error) {
	defer forgetOnPanic(&err)
	return d.withCoOwned(ctx, admission, result, d.remember(d.intent, result, d.entries)), nil
}

// isStale reports whether a write failed because the object has changed since it was read.
func isStale(err error) bool { return apierrors.IsConflict(err) && !isFieldConflict(err) }

func isFieldConflict(err error) bool {
	return apierrors.HasStatusCause(err, metav1.CauseTypeFieldManagerConflict)
}

// patched returns the object without its injections after a typed resource's change.
func (u Update) patched(visible, asInState, before, after map[string]any) (map[string]any, error) {
	var intent map[string]any
	if u.Patch == nil {
		intent = jsondiff.Between(dryrun.Content(before), dryrun.Content(visible)).Onto(after, jsondiff.LayAll)
	} else {
		var err error
		if intent, err = u.Patch(asInState); err != nil {
			return nil, err
		}
	}
	intent = dryrun.InPlaceOf(visible, apitypes.Canonical(intent))
	// The provider sends a pod template again with any change to the spec, and would lose what it has no attribute for.
	if path := podTemplatePath(visible); path != nil && before != nil && jsondiff.Equal(jsondiff.At(before, path), jsondiff.At(after, path)) {
		intent = jsondiff.With(intent, path, jsondiff.At(visible, path))
	}
	return intent, nil
}

// podTemplatePath returns where an object has the template whose change replaces its pods, or nil.
func podTemplatePath(object map[string]any) record.Path {
	for _, path := range []record.Path{record.FieldPath("spec", "template"), record.FieldPath("spec", "jobTemplate", "spec", "template")} {
		if apitypes.RootOf(object).At(path).Struct() == "PodTemplateSpec" && jsondiff.At(object, path) != nil {
			return path
		}
	}
	return nil
}
