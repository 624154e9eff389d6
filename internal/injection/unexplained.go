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

// MayHaveUnexplained reports whether [Explanation.AskAdmission] could find anything. It spares rendering the configuration.
func (e Explanation) MayHaveUnexplained() bool {
	if !e.Resource.Memory.isComplete(e.Live) {
		return record.SubjectOf(e.Live).Group() != controllers.AdmissionGroup
	}
	owned, _ := e.Owners().Ours.Extract(e.Bare).(map[string]any)
	return len(e.suspects(dryrun.Content(dryrun.InPlaceOf(e.Live, owned)), nil)) > 0
}

// AskAdmission finds the differences between the JSON of a configuration and the live object that a dry run of that
// configuration makes too. It sends none unless there is a difference that admission could have made. The pair is
// for [Resource.Explained]. The error is that of a dry run that might have explained a difference that remains.
func (e Explanation) AskAdmission(ctx context.Context, admission dryrun.Admission, configuration map[string]any) (Pair, error) {
	configured := dryrun.Content(dryrun.InPlaceOf(e.Live, apitypes.Canonical(configuration)))
	differences := jsondiff.Diff(e.Schema, configured, e.Admitted)
	open := e.suspects(configured, differences.Changes)
	if len(open) == 0 {
		return Pair{}, nil
	}
	series, owners, explained := dryrun.NewSeries(ctx, admission, e.Schema, e.Live), e.Owners().In(e.Admitted), map[*jsondiff.Change]bool{}
	read := func(run *dryrun.Run, err error) error {
		open = slices.DeleteFunc(open, func(c *jsondiff.Change) bool {
			made := run.Counterpart(c)
			// No dry run gives a value that is new on every call. That counts only if no other client has sent it.
			mayBeStamp := c.Op == record.Added && !owners.At(c.Location).Others.Listed()
			explained[c] = made != nil && (jsondiff.Equal(made.After, c.After) || mayBeStamp && run.Compare(c) == dryrun.Stamp)
			return explained[c]
		})
		return err
	}
	update := func(isLeftOut func(*jsondiff.Change) bool) error {
		isOpen := map[*jsondiff.Change]bool{}
		for _, c := range open {
			isOpen[c] = isLeftOut(c)
		}
		return read(series.Update(differences.Apply(configured, func(c *jsondiff.Change) bool { return !isOpen[c] })))
	}

	// The copy comes first, because an update without an immutable injection is refused.
	err := read(series.Create(configured))
	// On an update a webhook may repeat what the old object has, whoever put it there. So its owners must be known.
	if len(open) > 0 && e.Owners().Ours.Any() {
		updateErr := update(func(*jsondiff.Change) bool { return true })
		if isImmutable(updateErr) {
			updateErr = update(func(c *jsondiff.Change) bool { return c.Path[0].Field == "metadata" })
		}
		err = cmp.Or(err, updateErr)
	}
	if err = cmp.Or(series.Fault(), err); len(open) == 0 {
		err = nil
	}
	sent := differences.Edit(e.Admitted, configured, func(c *jsondiff.Change, at jsondiff.Site) any {
		if explained[c] {
			return jsondiff.WithDefaults(c.Schema, c.Before, c.After)
		}
		return at.Value
	})
	return e.Resource.masked(jsondiff.Diff(e.Schema, sent, e.Admitted), e.Live), err
}

// withoutAsked undoes what dry runs have explained. That goes before anything else that is known of the same place.
func (e *Explanation) withoutAsked(asked jsondiff.Delta) map[string]any {
	e.Asked = jsondiff.Diff(e.Schema, withoutRemembered(asked, e.Admitted), e.Admitted)
	return e.Asked.Edit(e.Bare, nil, func(c *jsondiff.Change, _ jsondiff.Site) any {
		e.sources[c.Path.String()] = Source{By: record.Webhook, Evidence: ByDryRun}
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
