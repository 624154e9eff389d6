// Package update decides what an update sends, and sends it. It takes the injections out of the live
// object, makes Terraform's change to what is left, and puts back those that admission would not make again:
//
//	The configuration now sets that field.                  Its value is sent.
//	Admission makes the injection on this update too.       It is left to admission.
//	Admission would make it for the old configuration,
//	and not for the new one.                                It goes.
//	Anything else.                                          It is kept exactly.
//
// A list without keys is one value. If admission acts on it today, it becomes what a new object would get. If not,
// it stays as admission stored it, unless the configuration has changed it. Then only the elements added at either end stay.
package update

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hooktrail/hooktrail/internal/dryrun"
	"github.com/hooktrail/hooktrail/internal/injection"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/apitypes"
	"github.com/hooktrail/hooktrail/record"
)

// Update is one change of a resource.
type Update struct {
	Resource injection.Resource
	Writer   Writer
	// Applied, if set, returns [injection.Resource.Applied]. A write calls it only for an object that may have injections.
	Applied func() (map[string]any, error)
	// HiddenInPlan are the injections that the plan did not show.
	HiddenInPlan []injection.Place
	// Ignored are the injections that state has only because ignore_changes covers them. They are kept, unasked.
	Ignored []injection.Place
	// NoDryRuns keeps every injection, unasked.
	NoDryRuns bool
	// Readmit also adds, renews or removes injections, so that the object has what a new one would get.
	Readmit bool
	// Planned and Confirmations may spare a write its read and its dry runs.
	Planned       *Planned
	Confirmations *Confirmations
}

// Writer is the way in which a resource writes its object: [PatchWriter] or [ApplyWriter].
type Writer interface {
	// Intent returns what the resource's own write makes of the object without its injections.
	Intent(e injection.Explanation) (Intent, error)
	// Write makes the object what was decided, unless it has changed since it was read.
	Write(ctx context.Context, cluster Cluster, d Decision) (map[string]any, error)
}

// Intent is what Terraform wants, before admission. Its objects have only their [dryrun.Content].
type Intent struct {
	// Object is the whole object, with what others own in it.
	Object map[string]any
	// Sent is what the resource itself sends, which the memory compares with the stored object.
	Sent map[string]any
}

// Decision is what an update is to store.
type Decision struct {
	Explanation injection.Explanation
	Intent      Intent
	// Target is the content to send. Predicted is the object that a dry run made of it, or nil if none did.
	Target, Predicted map[string]any
	// IsCorrection is true if an earlier write has shown a webhook that appends without looking.
	IsCorrection bool
}

// Cluster reads and writes one object. A write whose resourceVersion is not the stored one fails with a conflict.
type Cluster interface {
	dryrun.Admission
	Get(ctx context.Context) (map[string]any, error)
	// Update replaces the content of the live object, if that is still the stored version.
	Update(ctx context.Context, live, object map[string]any) (map[string]any, error)
	Apply(ctx context.Context, object map[string]any, options ApplyOptions) (map[string]any, error)
}

// ApplyOptions are those of a server-side apply.
type ApplyOptions struct{ Force, DryRun bool }

var (
	// ErrUnreadable means that the object could not be read, so that nothing was sent.
	ErrUnreadable = errors.New("the object could not be read, and was not updated")
	// ErrForgotten means that a write is stored, but that there is no memory of what admission made of it. An empty memory hides nothing.
	ErrForgotten = errors.New("hooktrail failed while it read the answer to the write")
)

// Prediction says what an update would do beyond Terraform's own change.
type Prediction struct {
	Revisions []Revision
	// Unanswered is why admission could not be asked, so that injections are kept.
	Unanswered error
	// Planned is nil unless admission has answered.
	Planned *Planned
}

// Predict writes nothing.
func (u Update) Predict(ctx context.Context, admission dryrun.Admission, live map[string]any) (Prediction, error) {
	e, err := u.explain(live, true)
	hasInjections := len(e.All.Changes)+len(e.Remembered.Changes) > 0 || err != nil && u.Resource.MayHaveInjections(live)
	var d *draft
	if err == nil {
		d, err = u.newDraft(e)
	}
	var prediction Prediction
	if err == nil {
		chosen := d.choose(ctx, admission, true)
		prediction = Prediction{d.revisions(chosen), chosen.unanswered, d.planned(chosen)}
	}
	// Without injections nothing is at stake, so a user who cannot ask about new ones is not told so at every update.
	if !hasInjections && !u.Readmit {
		return Prediction{Revisions: prediction.Revisions}, nil
	}
	return prediction, err
}

func (u Update) explain(live map[string]any, needsApplied bool) (injection.Explanation, error) {
	r := u.Resource
	if u.Applied != nil && (needsApplied || r.MayHaveInjections(live)) {
		applied, err := u.Applied()
		if err != nil {
			return injection.Explanation{}, err
		}
		r.Applied = apitypes.AsStored(applied)
	}
	return r.Explain(live), nil
}

// attempts bounds the writes that meet a newer version of the object.
const attempts = 20

// Send makes the update. It returns the stored object and the resource's new
// memory. After an error the old memory still holds, unless that error is [ErrForgotten].
func (u Update) Send(ctx context.Context, cluster Cluster) (map[string]any, injection.Memory, error) {
	if u.Planned != nil && u.Applied != nil {
		// The plan started from the same state.
		u.Applied = func() (map[string]any, error) { return u.Planned.applied, nil }
	}
	var decision Decision
	for attempt := 1; ; attempt++ {
		var err error
		if decision, err = u.decideAgain(ctx, cluster, decision); err != nil {
			return nil, injection.Memory{}, err
		}
		result, err := u.write(ctx, cluster, decision)
		if err == nil {
			memory, err := Remember(decision.Explanation.Resource, decision.Intent.Sent, result, decision.Explanation.All.Changes)
			return result, memory, err
		}
		if !isOutdated(err) || attempt == attempts {
			return nil, injection.Memory{}, err
		}
		select {
		case <-ctx.Done():
			return nil, injection.Memory{}, ctx.Err()
		case <-time.After(time.Duration(attempt-1) * 10 * time.Millisecond):
		}
	}
}

// decideAgain returns the decision for the stored version of the object. Earlier is the zero value at first.
func (u Update) decideAgain(ctx context.Context, cluster Cluster, earlier Decision) (Decision, error) {
	// If the object has changed since the plan, the write meets a conflict, and comes back here.
	if earlier.Explanation.Live == nil && u.Confirmations.cover(u.Planned) {
		if d, err := u.draftFor(u.Planned.live); err == nil && jsondiff.Equal(d.intent.Object, u.Planned.intent) {
			return Decision{Explanation: d.explanation, Intent: d.intent, Target: u.Planned.target, Predicted: u.Planned.predicted}, nil
		}
	}
	live, err := cluster.Get(ctx)
	if err != nil {
		return Decision{}, fmt.Errorf("%w: %w", ErrUnreadable, err)
	}
	// A controller that keeps writing the status must not make us ask admission again and again.
	if earlier.Explanation.Live != nil && hasSameContent(live, earlier.Explanation.Live) {
		earlier.Explanation.Live = live
		return earlier, nil
	}
	decision, err := u.decide(ctx, cluster, live)
	u.Confirmations.note(u.Planned, decision)
	return decision, err
}

func hasSameContent(a, b map[string]any) bool {
	return jsondiff.Equal(dryrun.Content(a), dryrun.Content(b)) && record.Text(a) == record.Text(b)
}

func (u Update) draftFor(live map[string]any) (*draft, error) {
	e, err := u.explain(live, len(u.HiddenInPlan) > 0)
	if err == nil {
		err = u.checkSincePlan(e)
	}
	if err != nil {
		return nil, err
	}
	return u.newDraft(e)
}

func (u Update) decide(ctx context.Context, admission dryrun.Admission, live map[string]any) (Decision, error) {
	d, err := u.draftFor(live)
	if err != nil {
		return Decision{}, err
	}
	chosen := d.choose(ctx, admission, u.Readmit)
	if errors.Is(chosen.unanswered, dryrun.ErrNoAnswer) {
		return Decision{}, fmt.Errorf("nothing was written, because %w. Apply again, or keep every injection with --no-dry-runs", chosen.unanswered)
	}
	return Decision{Explanation: d.explanation, Intent: d.intent, Target: chosen.target, Predicted: chosen.predicted}, nil
}

// write carries out a decision. If no dry run has tried that, the write itself may show that a webhook appends
// without looking. A second write then leaves out what the webhook has repeated.
func (u Update) write(ctx context.Context, cluster Cluster, d Decision) (map[string]any, error) {
	result, err := u.Writer.Write(ctx, cluster, d)
	if d.Predicted != nil {
		return result, err
	}
	if d.Target = withoutRepeated(d.Explanation.Schema, d.Intent.Object, d.Target, result, err); d.Target == nil {
		return result, err
	}
	if d.IsCorrection = true; err != nil {
		return u.Writer.Write(ctx, cluster, d)
	}
	return amended(ctx, cluster, result, func(live map[string]any) (map[string]any, error) {
		d.Explanation.Live = live
		return u.Writer.Write(ctx, cluster, d)
	}), nil
}

// amended follows a stored write with another, and returns the later result that there is. Terraform's change must be
// reported as stored, even if this fails. A controller often writes the status in between, which is no reason to give up.
func amended(ctx context.Context, cluster Cluster, stored map[string]any, write func(live map[string]any) (map[string]any, error)) map[string]any {
	live := stored
	for range attempts {
		result, err := write(live)
		if err == nil {
			return result
		}
		if !isOutdated(err) {
			break
		}
		if live, err = cluster.Get(ctx); err != nil || !hasSameContent(live, stored) {
			break
		}
	}
	return stored
}

// Remember is [injection.Resource.Remember] for a write that is stored. Terraform must hear of that write, whatever goes wrong here.
func Remember(r injection.Resource, sent, result map[string]any, kept []*jsondiff.Change) (_ injection.Memory, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w (%T)", ErrForgotten, cause) // The panic's value could hold a secret.
		}
	}()
	return r.Remember(sent, result, kept), nil
}

// isOutdated reports whether a write failed because the object has changed since it was read.
func isOutdated(err error) bool { return apierrors.IsConflict(err) && !isFieldConflict(err) }

func isFieldConflict(err error) bool {
	return apierrors.HasStatusCause(err, metav1.CauseTypeFieldManagerConflict)
}
