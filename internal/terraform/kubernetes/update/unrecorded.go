package update

import (
	"cmp"
	"context"
	"slices"

	"github.com/hooktrail/hooktrail/internal/controllers"
	"github.com/hooktrail/hooktrail/internal/dryrun"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/apitypes"
	"github.com/hooktrail/hooktrail/record"
)

// Explanation is what dry runs say of an object's differences from its configuration.
type Explanation struct {
	// Entries are for [Memory.With].
	Entries []record.Entry
	// Unanswered is the cause if a difference remains that a refused dry run might have explained.
	Unanswered error
}

// ForAnyView returns the entries in the form of [Evidence.Entries].
func (x Explanation) ForAnyView(live map[string]any) []record.Entry {
	entries := make([]record.Entry, len(x.Entries))
	for i, e := range x.Entries {
		entries[i] = forAnyView(e, live)
	}
	return entries
}

// MayHaveUnexplained reports whether [Resource.AskAdmission] could find anything. It spares rendering the configuration.
func (r Resource) MayHaveUnexplained(live map[string]any) bool {
	if !r.Memory.hasSeenLastWrite(live) {
		return record.SubjectOf(live).Group() != controllers.AdmissionGroup
	}
	owned := dryrun.InPlaceOf(live, asObject(r.ownersOf(live).ours.Extract(live)))
	return len(r.suspects(live, dryrun.Between(owned, live))) > 0
}

func asObject(value any) map[string]any {
	object, _ := value.(map[string]any)
	return object
}

// AskAdmission explains the differences between the JSON of a configuration and
// the live object that a dry run of that configuration makes too. It sends none
// unless there is a difference that admission could have made.
func (r Resource) AskAdmission(ctx context.Context, admission Admission, live, configuration map[string]any) Explanation {
	watch := &faultWatch{admission: admission}
	configuration = dryrun.InPlaceOf(live, apitypes.Canonical(configuration))
	d := dryrun.Between(configuration, live)
	suspects, root, hasEvidence := r.suspects(live, d), r.ownersOf(live), r.hasEvidenceFor(live)
	explained := map[*jsondiff.Change]bool{}
	isOpen := func(c *jsondiff.Change) bool { return !explained[c] }
	var x Explanation
	ask := func(sent map[string]any, dryRun func() (map[string]any, error)) error {
		if !slices.ContainsFunc(suspects, isOpen) {
			return nil
		}
		answer, err := dryRun()
		if err != nil {
			return err
		}
		first := dryrun.NewProbe(d, sent, answer)
		var second *dryrun.Probe
		for _, c := range suspects {
			if explained[c] || first.Counterpart(c) == nil || isMoved(c, first.Counterpart(c), live) {
				continue
			}
			explained[c] = first.Repeats(c) || first.RepeatsButForBlanks(c)
			// No dry run gives a value that is new on every call. Then it counts if no client has sent it.
			if explained[c] || c.Op != record.Added || !root.at(live, c.Location).nobody() {
				continue
			}
			if second == nil {
				if answer, err = dryRun(); err != nil {
					continue
				}
				second = dryrun.NewProbe(d, sent, answer)
			}
			explained[c] = dryrun.DiffersOnlyByChance(c.After, first.Counterpart(c), second.Counterpart(c))
		}
		return nil
	}

	// The copy comes first, because an update without an immutable injection is refused.
	created := dryrun.CopyOf(configuration)
	x.Unanswered = ask(created, func() (map[string]any, error) { return watch.DryRunCreate(ctx, created) })
	// On an update a webhook may repeat what the old object has, whoever put it there.
	update := func(keeps func(*jsondiff.Change) bool) error {
		updated := d.Onto(configuration, func(c *jsondiff.Change, _ jsondiff.Site) jsondiff.Action {
			return layIf(explained[c] || r.isDefault(live, c) || hasEvidence(c) || keeps(c))
		})
		return ask(updated, func() (map[string]any, error) { return watch.DryRunUpdate(ctx, live, updated) })
	}
	if root.ours.Any() {
		err := update(func(*jsondiff.Change) bool { return false })
		if isImmutable(err) {
			err = update(func(c *jsondiff.Change) bool { return c.Path[0].Field != "metadata" })
		}
		x.Unanswered = cmp.Or(x.Unanswered, err)
	}

	if x.Unanswered = cmp.Or(watch.fault, x.Unanswered); !slices.ContainsFunc(suspects, isOpen) {
		x.Unanswered = nil
	}
	if !slices.ContainsFunc(suspects, func(c *jsondiff.Change) bool { return explained[c] }) {
		return x
	}
	for _, c := range r.injectionsIn(live, d) {
		e, storable := r.entryOf(c, record.SubjectOf(live))
		e.Evidence = record.Inferred
		// An unexplained element may be what became of a removed one. A flag that somebody
		// has turned off shows in a typed resource only by the block around it.
		isTurnedOff := c.After == false && root.at(live, c.Location).others.Listed()
		switch {
		case explained[c] && storable:
			x.Entries = append(x.Entries, e)
		case c.Op == record.Added && !hasEvidence(c) && (c.Path.Last().IsElement() || isTurnedOff):
			x.Entries = append(x.Entries, asEdited(e))
		}
	}
	return x
}

// isMoved reports whether the live object has a rewritten element in another place than a dry run gave it.
func isMoved(c, made *jsondiff.Change, live map[string]any) bool {
	e := c.Entry()
	e.Place = made.Entry().Place
	return e.Place != "" && check([]record.Entry{e}, live, nil)[0].State == record.Differs
}

func layIf(condition bool) jsondiff.Action {
	if condition {
		return jsondiff.Lay
	}
	return jsondiff.Skip
}

// hasEvidenceFor returns a test of whether the evidence is about the place of a change.
func (r Resource) hasEvidenceFor(live map[string]any) func(*jsondiff.Change) bool {
	findings := check(r.Evidence(live).Entries, live, nil)
	return func(c *jsondiff.Change) bool {
		return slices.ContainsFunc(findings, func(f record.Finding) bool { return covers(f, c) })
	}
}

// covers reports whether a finding that holds is about the same place as a change.
func covers(f record.Finding, c *jsondiff.Change) bool {
	isAboutList := func(op record.Op, path record.Path) bool {
		return op == record.Reordered || op == record.Removed && path.Last().IsElement()
	}
	if isAboutList(f.Op, f.Path) || isAboutList(c.Op, c.Path) {
		return f.State != record.Differs && describes(f, c)
	}
	return f.State != record.Differs && jsondiff.Overlap(f.Location, c.Location)
}

// suspects returns the differences from a configuration that nothing explains and that admission could have made.
func (r Resource) suspects(live map[string]any, d jsondiff.Delta) []*jsondiff.Change {
	root, complete, hasEvidence := r.sendersOf(live), r.Memory.hasSeenLastWrite(live), r.hasEvidenceFor(live)
	stored, _ := r.recordOf(live)
	takenOver := check(slices.DeleteFunc(stored.Entries, func(e record.Entry) bool {
		return e.Op != record.Added || !slices.Contains(r.Memory.Configured, e.ID())
	}), live, nil)
	return slices.DeleteFunc(r.injectionsIn(live, d), func(c *jsondiff.Change) bool {
		at := root.at(live, c.Location)
		switch {
		case hasEvidence(c), slices.ContainsFunc(takenOver, func(f record.Finding) bool { return covers(f, c) }):
			return true
		case complete:
			// Any other difference is a change in the configuration, or drift.
			return c.Op != record.Added || !at.nobody()
		case !root.ours.Any():
			return false // The object was imported or restored, and its owners say nothing.
		case c.Op == record.Added:
			// What a typed resource has sent and no longer configures is to be removed.
			return at.others.Listed() || r.Style == Typed && at.ours.Listed() && record.LooseSum(at.ours.Extract(c.After)) != record.LooseSum(nil)
		case c.Op == record.Changed:
			return at.others.Listed() && !at.ours.Listed()
		case c.Op == record.Removed:
			return !wasSent(c, at)
		}
		return false
	})
}

// wasSent reports whether the resource still owns something that is gone.
// Admission leaves ownership as it is; a client that removes a field ends it.
func wasSent(removal *jsondiff.Change, at owners) bool {
	if !removal.Path.Last().IsElement() {
		return at.ours.Any()
	}
	return slices.ContainsFunc(at.elements([]any{removal.Before, withDefaultProtocol(removal.Before)}), func(o owners) bool { return o.ours.Any() })
}
