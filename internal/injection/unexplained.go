package injection

import (
	"cmp"
	"context"
	"slices"

	"github.com/hooktrail/hooktrail/internal/controllers"
	"github.com/hooktrail/hooktrail/internal/dryrun"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/apitypes"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/record"
)

// MayHaveUnexplained reports whether [Explanation.DifferencesFrom] could find anything. It spares rendering the configuration.
func (e Explanation) MayHaveUnexplained() bool {
	if !e.Resource.Memory.isComplete(e.Live) {
		return record.SubjectOf(e.Live).Group() != controllers.AdmissionGroup
	}
	owned, _ := e.Owners().Ours.Extract(e.Bare).(map[string]any)
	return len(e.suspects(dryrun.Content(dryrun.InPlaceOf(e.Live, owned)), nil)) > 0
}

// Differences are those between the JSON of a configuration and the live object that admission could have made.
type Differences struct {
	// Open are those that nothing explains yet.
	Open []*jsondiff.Change
	// Today holds what a dry run has made in the place of an open one.
	Today map[*jsondiff.Change]*jsondiff.Change

	explanation Explanation
	configured  map[string]any
	all         jsondiff.Delta
	isExplained map[*jsondiff.Change]bool
}

// DifferencesFrom sends no dry run.
func (e Explanation) DifferencesFrom(configuration map[string]any) *Differences {
	d := &Differences{explanation: e, Today: map[*jsondiff.Change]*jsondiff.Change{}, isExplained: map[*jsondiff.Change]bool{}}
	d.configured = dryrun.Content(dryrun.InPlaceOf(e.Live, apitypes.Canonical(configuration)))
	d.all = jsondiff.Diff(e.Schema, d.configured, e.Admitted)
	d.Open = e.suspects(d.configured, d.all.Changes)
	return d
}

// Settle takes the selected open differences for injections, and returns them.
func (d *Differences) Settle(selected func(*jsondiff.Change) bool) (settled []*jsondiff.Change) {
	d.Open = slices.DeleteFunc(d.Open, func(c *jsondiff.Change) bool {
		if d.isExplained[c] = selected(c); d.isExplained[c] {
			settled = append(settled, c)
		}
		return d.isExplained[c]
	})
	return settled
}

// AskAdmission settles the differences that a dry run of the configuration makes too, and returns them. It sends
// none unless a difference is open. The error is that of a dry run that might have explained one that remains.
func (d *Differences) AskAdmission(ctx context.Context, admission dryrun.Admission) (settled []*jsondiff.Change, err error) {
	if len(d.Open) == 0 {
		return nil, nil
	}
	e := d.explanation
	series, owners := dryrun.NewSeries(ctx, admission, e.Schema, e.Live), e.Owners().In(e.Admitted)
	read := func(run *dryrun.Run, err error) error {
		settled = append(settled, d.Settle(func(c *jsondiff.Change) bool {
			made := run.Counterpart(c)
			d.Today[c] = cmp.Or(made, d.Today[c])
			// No dry run gives a value that is new on every call. That counts only if no other client has sent it.
			mayBeStamp := c.Op == record.Added && !owners.At(c.Location).Others.Listed()
			return made != nil && (jsondiff.Equal(made.After, c.After) || mayBeStamp && run.Compare(c) == dryrun.Stamp)
		})...)
		return err
	}
	update := func(isLeftOut func(*jsondiff.Change) bool) error {
		isOpen := map[*jsondiff.Change]bool{}
		for _, c := range d.Open {
			isOpen[c] = isLeftOut(c)
		}
		return read(series.Update(d.all.Apply(d.configured, func(c *jsondiff.Change) bool { return !isOpen[c] })))
	}

	// The copy comes first, because an update without an immutable injection is refused.
	err = read(series.Create(d.configured))
	// On an update a webhook may repeat what the old object has, whoever put it there. So its owners must be known.
	if len(d.Open) > 0 && e.Owners().Ours.Any() {
		updateErr := update(func(*jsondiff.Change) bool { return true })
		if isImmutable(updateErr) {
			updateErr = update(func(c *jsondiff.Change) bool { return c.Path[0].Field == "metadata" })
		}
		err = cmp.Or(err, updateErr)
	}
	if len(d.Open) == 0 {
		return settled, nil
	}
	return settled, cmp.Or(series.Fault(), err)
}

// Settled returns the pair for [Resource.Explained].
func (d *Differences) Settled() Pair {
	e := d.explanation
	sent := d.all.Edit(e.Admitted, d.configured, func(c *jsondiff.Change, at jsondiff.Site) any {
		if d.isExplained[c] {
			return jsondiff.WithDefaults(c.Schema, c.Before, c.After)
		}
		return at.Value
	})
	return e.Resource.masked(jsondiff.Diff(e.Schema, sent, e.Admitted), e.Live)
}

// Sender is who has set a value, as far as managedFields tells.
type Sender int

const (
	// Nobody has sent an addition without an owner, so admission has made it.
	Nobody Sender = iota
	// Person stands for kubectl and Helm.
	Person
	// Undecided is any other case. Admission may have rewritten the value, or the configuration may have changed.
	Undecided
)

// Senders returns a function that gives the sender of a difference.
func (d *Differences) Senders() func(*jsondiff.Change) Sender {
	managers := ownership.Managers(d.explanation.Live)
	ownersAt := ownership.ByManager(d.explanation.Schema, managers, d.explanation.Admitted)
	return func(c *jsondiff.Change) Sender {
		switch owners := ownersAt(c.Location); {
		case c.Op != record.Removed && slices.ContainsFunc(ownership.Names(owners), ownership.IsHandTool):
			return Person
		// The API server notes no update of an object that has no managedFields.
		case c.Op == record.Added && len(owners) == 0 && len(managers) > 0:
			return Nobody
		}
		return Undecided
	}
}

// Sent returns the part of the object without its injections that any client owns. It stands in where there is no configuration.
func (e Explanation) Sent() map[string]any {
	sent, _ := ownership.ClaimOf(ownership.Managers(e.Live)...).Extract(e.Bare).(map[string]any)
	return sent
}

// withoutAsked undoes [Resource.Explained]. That goes before anything else that is known of the same place.
func (e *Explanation) withoutAsked(asked jsondiff.Delta) map[string]any {
	e.Asked = jsondiff.Diff(e.Schema, withoutRemembered(asked, e.Admitted), e.Admitted)
	isAccepted := setOf(e.Resource.Accepted)
	return e.Asked.Edit(e.Bare, nil, func(c *jsondiff.Change, _ jsondiff.Site) any {
		e.sources[c.Path.String()] = Source{By: record.Webhook, Evidence: ByDryRun}
		if isAccepted[c.Path.String()] {
			e.sources[c.Path.String()] = Source{By: record.Webhook, Evidence: ByAcceptance}
		}
		return c.Before
	})
}

// suspects returns the differences from a configuration that nothing explains and that admission could have made.
// They are among the given changes to the admitted object, or else changes to the bare one.
func (e Explanation) suspects(configured map[string]any, changes []*jsondiff.Change) []*jsondiff.Change {
	r, unexplained, object := e.Resource, jsondiff.Diff(e.Schema, configured, e.Bare).Changes, e.Admitted
	isUnexplained := make(map[string]bool, len(unexplained))
	for _, c := range unexplained {
		isUnexplained[c.ID] = !r.IsDefault(e.Live, c)
	}
	if changes == nil {
		changes, object = unexplained, e.Bare
	}
	root, isComplete := e.Senders(), r.Memory.isComplete(e.Live)
	owners, wasConfigured := root.In(object), setOf(r.Memory.Configured)
	// Plain Terraform's server-side apply sends back what it has read, so only an update shows what was configured.
	updates := slices.ContainsFunc(ownership.Managers(e.Live), func(m ownership.Manager) bool { return r.IsOwn(m) && !m.Applied })
	return slices.DeleteFunc(slices.Clone(changes), func(c *jsondiff.Change) bool {
		at := owners.At(c.Location)
		switch {
		case !isUnexplained[c.ID], wasConfigured[idOf(c)]:
			return true
		case isComplete:
			return c.Op != record.Added || !at.IsUnowned() // Any other difference is a change in the configuration, or drift.
		case !root.Ours.Any():
			return false // The object was imported or restored, and its owners say nothing.
		case c.Op == record.Added:
			// What the resource has sent and no longer configures is to be removed.
			return at.Others.Listed() || updates && at.Ours.Listed() && !isBlank(at.Ours.Extract(c.After))
		case c.Op == record.Changed:
			return at.Others.Listed() && !at.Ours.Listed()
		}
		return c.Op == record.Removed && !IsStillOwned(c, at)
	})
}

// IsStillOwned reports whether our field manager owns a value that is gone. Then admission has removed it, since
// a client that removes a field ends its ownership. The owners are those at the change's location.
func IsStillOwned(removal *jsondiff.Change, at ownership.Owners) bool {
	if !removal.Path.Last().IsElement() {
		return at.Ours.Any()
	}
	keys, _ := at.Schema.Keys()
	spellings := []any{removal.Before, removal.Schema.KeyOf(removal.Before, keys)}
	return slices.ContainsFunc(at.Elements(spellings), func(o ownership.Owners) bool { return o.Ours.Any() })
}

// isBlank reports whether a tree holds nothing but what the provider sends for attributes that are not set.
func isBlank(value any) bool {
	object, isObject := value.(map[string]any)
	for name, child := range object {
		if !record.IsBlank(name, child) && !isBlank(child) {
			return false
		}
	}
	return isObject || record.IsBlank("", value)
}
