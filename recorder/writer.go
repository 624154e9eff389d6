package recorder

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/internal/kube/schema"
	"github.com/hooktrail/hooktrail/record"
)

// writer is what can be known about who made a write.
type writer struct {
	// isTerraform is true for any of the policy's managers, whichever provider or tool that is.
	isTerraform bool
	// manager is the field manager of Terraform's write.
	manager string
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

// IsTerraforms reports whether a write is by one of the policy's managers. It needs only the objects, the field manager and the mark.
func (r *Recorder) IsTerraforms(w Write) bool {
	stored, _ := record.DecodeFor(record.SubjectOf(w.Admitted), record.Text(w.Old))
	return r.identify(w, stored.Manager).isTerraform
}

func (r *Recorder) identify(w Write, unlistedManager string) writer {
	who := writer{all: ownership.Managers(w.Admitted), before: ownership.Managers(w.Old), unlistedManager: unlistedManager}
	appliedByWriter := func(m ownership.Manager) bool { return m.Name == w.FieldManager && m.Applied }
	switch {
	case !w.isRelays():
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
	manager, applies, inManagedFields := who.managerOf(w)
	// To a resource of hashicorp/kubernetes, the changes of another provider are drift like anybody's.
	isProviders := func(m ownership.Manager) bool { return r.isKubernetesProvider(who, m.Name) }
	if manager != "" && (r.isKubernetesProvider(who, manager) || !slices.ContainsFunc(slices.Concat(who.all, who.before), isProviders)) {
		who.isTerraform, who.manager, who.applies, who.inManagedFields = true, manager, applies, inManagedFields
	}
	return who
}

// managerOf returns which of Terraform's managers made the write, or "". A typed
// resource names none in a request of its own, so that shows only in managedFields.
func (who writer) managerOf(w Write) (manager string, applies, inManagedFields bool) {
	candidates := slices.DeleteFunc(slices.Clone(who.terraform), func(m ownership.Manager) bool {
		return m.Name != w.FieldManager && (w.FieldManager != "" || m.Applied)
	})
	updated := slices.IndexFunc(candidates, func(m ownership.Manager) bool { return wasUpdated(m, who.before, w.isRelays() && w.FieldManager != "") })
	switch {
	case w.FieldManager != "":
		return w.FieldManager, len(candidates) == 0 || slices.ContainsFunc(candidates, func(m ownership.Manager) bool { return m.Applied }), updated >= 0
	case updated >= 0:
		return candidates[updated].Name, false, true
	case w.Snapshot != nil && w.Old != nil && len(candidates) > 0:
		old, s := Snapshot(w.Old, w.Key), schema.Of(w.Admitted, w.Old)
		if i := slices.IndexFunc(candidates, func(m ownership.Manager) bool { return ownsAChange(s, old, w.Snapshot, ownership.ClaimOf(m)) }); i >= 0 {
			return candidates[i].Name, false, false
		}
	}
	return "", false, false
}

func (r *Recorder) isTerraform(who writer, manager string) bool {
	return manager != "" && manager == who.unlistedManager || ownership.MatchesManager(r.policy.Managers, manager)
}

// isKubernetesProvider reports whether a manager of Terraform's may be a resource of hashicorp/kubernetes,
// whose quirks the recorder must allow for. A resource can choose its manager, so each that is listed by its exact name may.
func (r *Recorder) isKubernetesProvider(who writer, manager string) bool {
	switch {
	case !r.isTerraform(who, manager):
		return false
	case manager == who.unlistedManager, manager == ownership.TypedManager, strings.HasPrefix(manager, ownership.ApplyManager):
		return true
	}
	return slices.Contains(r.policy.Managers, manager) && !ownership.IsHandTool(manager) && !record.Glob(ownership.HelmManagers, manager)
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
func ownsAChange(s schema.Schema, before, after any, owned ownership.Claim) bool {
	if !owned.Any() {
		return false
	}
	if owned.Whole() {
		// A container that was sent empty is owned, but what others put into it is not.
		_, isObject := after.(map[string]any)
		return !isObject && !jsondiff.Equal(before, after)
	}
	switch now := after.(type) {
	case map[string]any:
		was, _ := before.(map[string]any)
		for name, value := range now {
			if ownsAChange(s.Member(name), was[name], value, owned.Field(name)) {
				return true
			}
		}
	case []any:
		was, _ := before.([]any)
		elements, element := owned.Elements(now), s.Element()
		for i, origin := range jsondiff.Align(s, was, now) {
			if origin != record.NoIndex && ownsAChange(element, was[origin], now[i], elements[i]) {
				return true
			}
		}
	}
	return false
}
