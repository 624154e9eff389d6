// Package trial asks admission, by dry runs, what it would make of a live object today, and which webhook would.
package trial

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/util/flowcontrol"

	"github.com/hooktrail/hooktrail/internal/audit"
	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/internal/audit/inspect"
	"github.com/hooktrail/hooktrail/internal/audit/installation"
	"github.com/hooktrail/hooktrail/internal/audit/probes"
	"github.com/hooktrail/hooktrail/internal/denial"
	"github.com/hooktrail/hooktrail/internal/dryrun"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

// DefaultQPS is how many dry runs are sent in a second, unless the user says otherwise.
const DefaultQPS = 50

// mostSingled bounds the injections of one object that are tried one by one.
const mostSingled = 16

// Runner makes the dry runs of one command. It is safe for concurrent use.
type Runner struct {
	client  *cluster.Client
	limiter flowcontrol.RateLimiter

	// The rest is set only in a runner that traces.
	probes       *probes.Set
	installation installation.Installation
	token        string
}

// NewRunner returns a runner that sends at most qps dry runs a second.
func NewRunner(client *cluster.Client, qps float32) Runner {
	return Runner{client: client, limiter: flowcontrol.NewTokenBucketRateLimiter(qps, 1)}
}

// Tracing registers one set of probes for these kinds, and returns a runner with the same limit that uses
// them. remove is never nil, and must be called after an error too.
func (r Runner) Tracing(ctx context.Context, kinds []cluster.Kind) (_ Runner, remove func() error, err error) {
	r.token, remove = strings.ToLower(rand.Text()), func() error { return nil }
	if r.installation, err = installation.Find(ctx, r.client); err != nil {
		return r, remove, err
	}
	if r.probes, err = probes.Plan(r.client, r.installation, kinds, r.token); err != nil {
		return r, remove, err
	}
	return r, func() error { return r.probes.Remove(ctx) }, r.probes.Create(ctx)
}

// verdict is what the dry runs say of one injection.
type verdict struct {
	outcome outcome
	// by is the dry run that made it, and made the change in its place.
	by        answer
	operation registrationv1.OperationType
	made      *jsondiff.Change
	// differences are set if it was altered.
	differences []audit.Difference
	// doubt says why an injection that was not made may yet be current.
	doubt string
}

// trial is the series of dry runs for one object.
type trial struct {
	Runner
	ref             cluster.Ref
	live            map[string]any
	resourceVersion string
	// asked are admission's injections that still hold. Controllers' and tampered ones are sent as they are.
	asked    []*inspect.Finding
	verdicts map[*inspect.Finding]verdict
}

func (r Runner) try(ctx context.Context, ref cluster.Ref, live map[string]any, findings []inspect.Finding) *trial {
	t := &trial{
		Runner: r, ref: ref, live: live, verdicts: map[*inspect.Finding]verdict{},
		resourceVersion: (&unstructured.Unstructured{Object: live}).GetResourceVersion(),
	}
	for i := range findings {
		if f := &findings[i]; f.By == record.Webhook && f.State != record.Differs {
			t.asked = append(t.asked, f)
		}
	}
	if len(t.asked) == 0 {
		return t
	}
	sent := intentOf(live, t.asked, noGuess)
	doubt := t.askBothWays(ctx, sent, t.asked)
	for _, g := range []guess{guessAnother, guessAbsent} {
		if guessed := intentOf(live, t.asked, g); len(t.unmade(t.inDoubt)) > 0 && !jsondiff.Equal(guessed, sent) {
			sent = guessed
			t.askWithStandIns(ctx, guessed, t.unmade(t.inDoubt))
		}
	}
	for _, f := range t.unmade(nil) {
		if t.verdicts[f] = (verdict{doubt: doubt}); doubt == "" && t.inDoubt(f) {
			t.verdicts[f] = verdict{doubt: "what it replaced is not known; --audit-log can tell"}
		}
	}
	return t
}

// unmade lists the injections that no dry run has made, of those that the filter accepts if there is one.
func (t *trial) unmade(filter func(*inspect.Finding) bool) []*inspect.Finding {
	return slices.DeleteFunc(slices.Clone(t.asked), func(f *inspect.Finding) bool {
		return t.verdicts[f].outcome != unmade || filter != nil && !filter(f)
	})
}

// inDoubt reports whether the intent lacks something that a webhook may need in order to make the injection: the
// value that it replaced, or one beside it that it removed.
func (t *trial) inDoubt(f *inspect.Finding) bool {
	parent := f.Path[:len(f.Path)-1]
	return !isUndoable(f) || f.Path.Last().IsElement() && slices.ContainsFunc(t.asked, func(other *inspect.Finding) bool {
		return other.Op == record.Removed && !isUndoable(other) && slices.Equal(other.Path[:len(other.Path)-1], parent)
	})
}

// askBothWays asks with an update, and for what that does not make, with a creation. It says why one could not be had.
func (t *trial) askBothWays(ctx context.Context, intent map[string]any, about []*inspect.Finding) (doubt string) {
	isOpen := func(f *inspect.Finding) bool { return slices.Contains(about, f) }
	updateErr := t.judge(ctx, registrationv1.Update, intent, about)
	if len(t.unmade(isOpen)) == 0 {
		return ""
	}
	createErr := t.judge(ctx, registrationv1.Create, intent, t.unmade(isOpen))
	if rest := t.unmade(isOpen); isRefusal(updateErr) && len(rest) <= mostSingled {
		// An update is refused if it lacks an immutable injection. The others may be made on updates alone.
		// A policy's denial tells nothing of that.
		updateErr = nil
		for _, f := range rest {
			one := []*inspect.Finding{f}
			if err := t.judge(ctx, registrationv1.Update, intentOf(t.live, one, noGuess), one); !isRefusal(err) || denial.By(err) != "" {
				updateErr = cmp.Or(updateErr, err)
			}
		}
	}
	switch {
	case updateErr != nil:
		return t.explain("an update", updateErr)
	case createErr != nil:
		return t.explain("the creation of a copy", createErr)
	}
	return ""
}

// askWithStandIns keeps only the verdicts that the same value is made: another may come of the stand-in.
func (t *trial) askWithStandIns(ctx context.Context, guessed map[string]any, about []*inspect.Finding) {
	for _, operation := range []registrationv1.OperationType{registrationv1.Update, registrationv1.Create} {
		a, err := t.ask(ctx, operation, guessed)
		about = slices.DeleteFunc(about, func(f *inspect.Finding) bool {
			if err != nil {
				return false
			}
			result, made := a.outcomeOf(f)
			if result == repeated {
				t.verdicts[f] = verdict{outcome: repeated, by: a, operation: operation, made: made}
			}
			return result == repeated
		})
		if len(about) == 0 {
			return
		}
	}
}

// judge makes a dry run, and a second if a value differs, which tells a new version from a stamp.
func (t *trial) judge(ctx context.Context, operation registrationv1.OperationType, intent map[string]any, about []*inspect.Finding) error {
	first, err := t.ask(ctx, operation, intent)
	if err != nil {
		return err
	}
	var second answer
	for _, f := range about {
		v := verdict{by: first, operation: operation}
		if v.outcome, v.made = first.outcomeOf(f); v.outcome == altered {
			if second.Probe == nil {
				if second, err = t.ask(ctx, operation, intent); err != nil {
					return err
				}
			}
			live := jsondiff.At(t.live, f.Path)
			if _, again := second.outcomeOf(f); dryrun.DiffersOnlyByChance(live, v.made, again) {
				v.outcome = repeated
			} else {
				v.differences = differences(live, v.made.After, cmp.Or(again, v.made).After)
			}
		}
		t.verdicts[f] = v
	}
	return nil
}

// MarkStale sets the findings that admission would now make differently, or not at all, apart.
func (r Runner) MarkStale(ctx context.Context, ref cluster.Ref, live map[string]any, findings []inspect.Finding) {
	for f, v := range r.try(ctx, ref, live, findings).verdicts {
		switch d := &f.Detail; {
		case v.outcome == altered:
			d.Stale, d.Differences = audit.MadeDifferently, v.differences
		case v.doubt != "":
			d.Stale, d.Unanswered = audit.StaleUnknown, v.doubt
		case v.outcome == unmade:
			d.Stale = audit.NoLongerMade
		}
	}
}
