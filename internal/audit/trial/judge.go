package trial

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hooktrail/hooktrail/internal/audit"
	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/internal/audit/inspect"
	"github.com/hooktrail/hooktrail/internal/denial"
	"github.com/hooktrail/hooktrail/internal/dryrun"
	"github.com/hooktrail/hooktrail/internal/injection"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/schema"
	"github.com/hooktrail/hooktrail/record"
)

// verdict is what the dry runs say of one finding.
type verdict struct {
	injection.Verdict
	// path leads to what the dry run made in the finding's place. An element without a key has another path when its content differs.
	path record.Path
	// differences are set if it was made differently, and doubt says why the outcome is unknown.
	differences []audit.Difference
	doubt       string
}

// judge asks about admission's injections that still match. Those of controllers, and tampered ones, are sent as they are.
func (r Runner) judge(ctx context.Context, ref cluster.Ref, live map[string]any, findings []inspect.Finding) map[*inspect.Finding]verdict {
	var asked []*inspect.Finding
	for i := range findings {
		if f := &findings[i]; f.By == record.Webhook && f.State != record.Differs {
			asked = append(asked, f)
		}
	}
	sender := &admission{r, ref, (&unstructured.Unstructured{Object: live}).GetResourceVersion()}
	series := dryrun.NewSeries(ctx, sender, schema.Of(live), live)
	sent := intentOf(live, asked, noStandIn)
	verdicts := ask(series, live, sent, asked)

	open := slices.DeleteFunc(slices.Clone(asked), func(f *inspect.Finding) bool { return verdicts[f].By != nil || !isInDoubt(f, asked) })
	for _, kind := range []standInKind{anotherValue, noValue} {
		if intent := intentOf(live, asked, kind); len(open) > 0 && !jsondiff.Equal(intent, sent) {
			sent = intent
			again := ask(series, live, intent, open)
			// Any other value may come of the stand-in.
			open = slices.DeleteFunc(open, func(f *inspect.Finding) bool {
				if again[f].Outcome == dryrun.Same || denial.IsUnauthorized(again[f].Doubt) {
					verdicts[f] = again[f]
				}
				return again[f].Outcome == dryrun.Same
			})
		}
	}
	for _, f := range open {
		doubt := "what it replaced is not known"
		if f.Was != "" {
			doubt += "; --audit-log can tell"
		}
		verdicts[f] = verdict{Verdict: injection.Verdict{Outcome: dryrun.Unknown}, doubt: cmp.Or(verdicts[f].doubt, doubt)}
	}
	return verdicts
}

// isInDoubt reports whether the intent lacks something that a webhook may need in order to make the injection: the
// value that it replaced, or one beside it that it removed.
func isInDoubt(f *inspect.Finding, all []*inspect.Finding) bool {
	parent := f.Path[:len(f.Path)-1]
	return !isUndoable(f) || f.Path.Last().IsElement() && slices.ContainsFunc(all, func(other *inspect.Finding) bool {
		return other.Op == record.Removed && !isUndoable(other) && slices.Equal(other.Path[:len(other.Path)-1], parent)
	})
}

// ask returns a verdict on each finding. One that the intent has too is not made.
func ask(series *dryrun.Series, live, intent map[string]any, about []*inspect.Finding) map[*inspect.Finding]verdict {
	bare, verdicts := dryrun.Content(intent), map[*inspect.Finding]verdict{}
	injected := jsondiff.Diff(schema.Of(live), bare, dryrun.Content(live))
	var inquiry *injection.Inquiry
	if len(injected.Changes) > 0 {
		inquiry = injection.Ask(series, injection.Question{About: injected.Changes, Bare: bare, Without: func(leftOut map[*jsondiff.Change]bool) map[string]any {
			return injected.Apply(bare, func(c *jsondiff.Change) bool { return !leftOut[c] })
		}})
	}
	for _, f := range about {
		v := verdict{path: f.Path}
		// The record and the diff may cut a value up differently. The worst verdict on a part holds for the whole.
		for _, c := range injected.Changes {
			if isPartOf(c, f) && (v.By == nil && v.doubt == "" || v.Outcome == dryrun.Same) {
				v = verdictOn(inquiry, c, f, live)
			}
		}
		verdicts[f] = v
	}
	return verdicts
}

func isPartOf(c *jsondiff.Change, f *inspect.Finding) bool {
	switch {
	case c.IsAtomicList():
		return jsondiff.Overlap(c.Location, f.Location)
	case f.Op == record.Added && f.Path.Last().IsElement():
		return c.Op == record.Added && slices.Equal(c.Location, f.Location)
	}
	return (c.Op == record.Reordered) == (f.Op == record.Reordered) && jsondiff.HasPrefix(c.Path, f.Path)
}

func verdictOn(inquiry *injection.Inquiry, c *jsondiff.Change, f *inspect.Finding, live map[string]any) verdict {
	v := verdict{Verdict: inquiry.Judge(c), path: f.Path}
	switch {
	case v.Doubt != nil && errors.Is(v.Doubt, inquiry.Refusal):
		v.doubt = describeFailure("an update", v.Doubt)
	case v.Doubt != nil:
		v.doubt = describeFailure("the creation of a copy", v.Doubt)
	case v.Outcome == dryrun.Unknown:
		v.doubt = "it depends on the name, which a copy does not have"
	}
	if v.By == nil || v.Outcome == dryrun.Same || v.Outcome == dryrun.Unknown {
		return v
	}
	if c.IsAtomicList() && len(f.Path) > len(c.Path) {
		return v.onElement(c, jsondiff.At(live, f.Path[:len(c.Path)+1]))
	}
	if v.Outcome == dryrun.Different {
		v.differences = differences(c, v.Made.After, v.By.Repeat(c).After)
	}
	return v
}

// onElement narrows the verdict on a list without keys to one of its added elements.
func (v verdict) onElement(list *jsondiff.Change, element any) verdict {
	has := func(list, element any) bool {
		elements, _ := list.([]any)
		return slices.ContainsFunc(elements, func(other any) bool { return jsondiff.Equal(other, element) })
	}
	if has(v.Made.After, element) {
		v.Outcome = dryrun.Same
		return v
	}
	isStamped := false
	for _, made := range v.Made.Elements() {
		if made.Op != record.Added || has(list.After, made.After) {
			continue
		}
		if v.path = made.Path; v.Outcome == dryrun.Different && has(v.By.Repeat(list).After, made.After) {
			v.differences = append(v.differences, audit.Difference{Today: made.After})
		} else {
			isStamped = true
		}
	}
	switch {
	case len(v.differences) > 0:
	case isStamped:
		v.Outcome = dryrun.Stamp
	default:
		v.Verdict = injection.Verdict{Outcome: dryrun.NotMade}
	}
	return v
}

// differences lists where today's value departs from the injected one, but not where a second answer departs from it too.
func differences(injected *jsondiff.Change, today, again any) []audit.Difference {
	was, is, areObjects := jsondiff.Containers[map[string]any](injected.After, today)
	if !areObjects {
		return []audit.Difference{{Today: today}}
	}
	var list []audit.Difference
	for _, c := range jsondiff.Diff(injected.Schema, was, is).Changes {
		if jsondiff.Equal(jsondiff.At(again, c.Path), c.After) {
			list = append(list, audit.Difference{Path: c.Path.String(), Today: c.After})
		}
	}
	return list
}
