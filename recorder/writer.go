package recorder

import (
	"cmp"
	"slices"

	"github.com/hooktrail/hooktrail/internal/delta"
	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/record/ownership"
)

// writer is what can be known about who made a write.
type writer struct {
	isTerraform bool
	// applies is true if Terraform used server-side apply.
	applies bool
	// inManagedFields is true if managedFields provably reflects this write of Terraform's.
	inManagedFields bool
	// unlistedManager is a manager that the relay has shown to be Terraform's.
	unlistedManager string

	all, before []ownership.Manager
	// terraform are the managers in all that are Terraform's.
	terraform []ownership.Manager
}

func (r *Recorder) identify(w Write, unlistedManager string) writer {
	who := writer{all: ownership.Managers(w.Admitted), before: ownership.Managers(w.Old), unlistedManager: unlistedManager}
	appliedByWriter := func(m ownership.Manager) bool { return m.Name == w.FieldManager && m.Applied }
	switch {
	case w.Mark != record.MarkRelay:
	case !slices.Contains(r.policy.Managers, w.FieldManager):
		who.unlistedManager = w.FieldManager
	case slices.ContainsFunc(who.all, appliedByWriter):
		// The apply has gone back to a listed manager. A typed update says nothing about that:
		// a kubernetes_labels on the same object may have a manager of its own.
		who.unlistedManager = ""
	}
	for _, m := range who.all {
		if r.isTerraform(who, m.Name) && m.Subresource == "" {
			who.terraform = append(who.terraform, m)
		}
	}
	if w.Subresource != "" || w.FieldManager != "" && !r.isTerraform(who, w.FieldManager) {
		return who
	}

	// A typed resource names no manager in a request of its own, so that shows only in managedFields.
	var own []ownership.Manager
	for _, m := range who.terraform {
		if m.Name == w.FieldManager || w.FieldManager == "" && !m.Applied {
			own = append(own, m)
			who.inManagedFields = who.inManagedFields || wasUpdated(m, who.before, w.Mark == record.MarkRelay && w.FieldManager != "")
		}
	}
	who.applies = w.FieldManager != "" && (len(own) == 0 || slices.ContainsFunc(own, func(m ownership.Manager) bool { return m.Applied }))
	who.isTerraform = w.FieldManager != "" || who.inManagedFields
	if !who.isTerraform && w.Snapshot != nil && w.Old != nil && len(own) > 0 {
		who.isTerraform = ownsAChange(Snapshot(w.Old, w.Key), w.Snapshot, ownership.ClaimOf(own...))
	}
	return who
}

func (r *Recorder) isTerraform(who writer, manager string) bool {
	return manager != "" && (manager == who.unlistedManager || slices.Contains(r.policy.Managers, manager))
}

// wasUpdated reports whether this write made the entry, moved its time or gave it
// fields. Other writers take fields away, so losing some counts only if the write
// is known to be this manager's.
func wasUpdated(m ownership.Manager, before []ownership.Manager, isWriter bool) bool {
	i := slices.IndexFunc(before, func(old ownership.Manager) bool {
		return old.Name == m.Name && old.Applied == m.Applied && old.Subresource == m.Subresource
	})
	return i < 0 || cmp.Less(before[i].Time, m.Time) || m.OwnsMoreThan(before[i]) || isWriter && before[i].OwnsMoreThan(m)
}

// ownsAChange reports whether the managers own a value that differs from before.
// Whoever changes a value becomes its owner, so this names the writer even when
// the entry's time, which counts whole seconds, has not moved.
func ownsAChange(before, after any, owned ownership.Claim) bool {
	if !owned.Any() {
		return false
	}
	if owned.Whole() {
		// A container that was sent empty is owned, but what others put into it is not.
		_, isObject := after.(map[string]any)
		return !isObject && !delta.Equal(before, after)
	}
	switch now := after.(type) {
	case map[string]any:
		was, _ := before.(map[string]any)
		for name, value := range now {
			if ownsAChange(was[name], value, owned.Field(name)) {
				return true
			}
		}
	case []any:
		was, _ := before.([]any)
		elements := owned.Elements(now)
		for i, origin := range record.Align(was, now) {
			if origin != record.NoIndex && ownsAChange(was[origin], now[i], elements[i]) {
				return true
			}
		}
	}
	return false
}
