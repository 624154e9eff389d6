package trial

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hooktrail/hooktrail/internal/audit"
	"github.com/hooktrail/hooktrail/internal/audit/inspect"
	"github.com/hooktrail/hooktrail/internal/dryrun"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/trail"
	"github.com/hooktrail/hooktrail/record"
)

// outcome is what a dry run did with one injection.
type outcome int

const (
	unmade outcome = iota
	repeated
	altered
)

// answer is one dry run of an intent.
type answer struct {
	*dryrun.Probe
	live map[string]any
	// injected leads from the intent to the live object.
	injected jsondiff.Delta
	// stops is nil unless the dry run was traced.
	stops []trail.Stop
}

// outcomeOf also returns the change that the dry run made in the injection's place, if that is an addition or a rewrite.
func (a answer) outcomeOf(f *inspect.Finding) (outcome, *jsondiff.Change) {
	if f.Op == record.Removed || f.Op == record.Reordered {
		if holds(f, a.Answer, a.live) && !holds(f, a.Sent, a.live) {
			return repeated, nil
		}
		return unmade, nil
	}
	i := slices.IndexFunc(a.injected.Changes, func(c *jsondiff.Change) bool {
		return c.After != nil && c.Op != record.Reordered && slices.Equal(c.Location, f.Location)
	})
	if i < 0 {
		return a.outcomeByPath(f)
	}
	c := a.injected.Changes[i]
	switch made := cmp.Or(a.Counterpart(c), a.Successor(c)); {
	case made == nil:
		return a.outcomeByPath(f)
	case a.Repeats(c) || a.RepeatsButForBlanks(c):
		return repeated, made
	default:
		return altered, made
	}
}

// outcomeByPath is for a value that was sent as it is, or that the two ways of comparing cut up differently.
func (a answer) outcomeByPath(f *inspect.Finding) (outcome, *jsondiff.Change) {
	sent, live, today := jsondiff.At(a.Sent, f.Path), jsondiff.At(a.live, f.Path), jsondiff.At(a.Answer, f.Path)
	made := &jsondiff.Change{Path: f.Path, Op: f.Op, Before: sent, After: today}
	was, _ := sent.(string)
	is, _ := today.(string)
	switch {
	case today == nil || jsondiff.Alike(today, sent):
		return unmade, nil
	case jsondiff.Alike(today, live):
		return repeated, made
	case !isUndoable(f) && was != "" && strings.Contains(is, was):
		return unmade, nil // A webhook that does not look has rewritten its own work.
	}
	return altered, made
}

// holds checks a removal or an order. An order leaves out the added elements, so it is compared with the live list's.
func holds(f *inspect.Finding, object, live map[string]any) bool {
	if f.Op == record.Removed {
		return record.Record{Entries: []record.Entry{f.Entry}}.Check(object, nil)[0].State == record.Matches
	}
	list, _ := jsondiff.At(object, f.Path).([]any)
	stored, _ := jsondiff.At(live, f.Path).([]any)
	return !jsondiff.IsReordered(record.Align(stored, list))
}

// differences lists where today's value departs from the live one, but not where a second answer departs from it too.
func differences(live, today, again any) []audit.Difference {
	was, is, areObjects := jsondiff.Containers[map[string]any](live, today)
	if !areObjects {
		return []audit.Difference{{Today: today}}
	}
	var list []audit.Difference
	for _, c := range jsondiff.Diff(was, is) {
		if jsondiff.Alike(jsondiff.At(again, c.Path), c.After) {
			list = append(list, audit.Difference{Path: c.Path.String(), Today: c.After})
		}
	}
	return list
}
