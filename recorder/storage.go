package recorder

import (
	"slices"

	"github.com/hooktrail/hooktrail/internal/controllers"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/record"
)

// storage is what becomes of the annotation.
type storage int

const (
	// storeNew writes the record that this write leads to.
	storeNew storage = iota
	// storeOld keeps the stored text.
	storeOld
	// storeNothing leaves the object without the annotation.
	storeNothing
)

// storage keeps records from breaking plain Terraform. kubernetes_manifest
// compares the annotations that come back with those that it planned, so a
// record must neither appear beside configured annotations nor change during
// an update.
func (r *Recorder) storage(w Write, who writer, subject record.Subject, hasRecord bool) storage {
	// A writer that takes Terraform's last field takes its entry in managedFields with it.
	isTerraforms := func(m ownership.Manager) bool { return r.isTerraform(who, m.Name) && m.Subresource == "" }
	switch {
	case subject.Group() == controllers.AdmissionGroup:
		// The provider's resource for admission policies puts every annotation into state.
		return storeNothing
	case !hasRecord && len(who.terraform) == 0 && !who.isTerraform && !slices.ContainsFunc(who.before, isTerraforms):
		return storeNothing
	case w.Mark == record.MarkUnrecorded:
		return storeOld
	case r.policy.RecordPlainApplies || w.Mark == record.MarkRelay:
		return storeNew
	}
	provider := slices.DeleteFunc(slices.Clone(who.terraform), func(m ownership.Manager) bool { return !r.isKubernetesProvider(who, m.Name) })
	typed := slices.ContainsFunc(provider, func(m ownership.Manager) bool { return !m.Applied })
	plansAnnotations := !typed && slices.ContainsFunc(provider, lacksRecordKey)
	applies := who.applies && r.isKubernetesProvider(who, who.manager)
	switch {
	case plansAnnotations && (applies || !hasRecord):
		return storeNothing
	case applies && w.Old != nil && (!typed || slices.ContainsFunc(provider, hasRecordKey)):
		// On a typed resource's object, an apply that does not send the record back is one of kubernetes_labels or its kin.
		return storeOld
	}
	return storeNew
}

// overwritesAnnotation reports whether a controller has changed an annotation that somebody set. If a manifest
// compares annotations, it then has a diff anyway, and kubernetes_annotations needs the record for its rule.
func overwritesAnnotation(injected []record.Entry) bool {
	return slices.ContainsFunc(injected, func(e record.Entry) bool {
		return e.By == record.Controller && e.Op != record.Added && jsondiff.HasPrefix(e.Path, record.FieldPath("metadata", "annotations"))
	})
}

// onlyPrunes reports whether the next entries are the stored ones, less some that no reader would find to hold.
func onlyPrunes(stored, next []record.Entry, object map[string]any) bool {
	kept := make(map[string]record.Entry, len(next))
	for _, e := range next {
		kept[e.ID()] = e
	}
	findings := record.Record{Entries: stored}.Check(object, nil)
	for i, was := range stored {
		is, stays := kept[was.ID()]
		delete(kept, was.ID())
		if stays && (is.Digest != was.Digest || is.Exact != was.Exact && was.Exact != "" || is.Seal != was.Seal || is.Was != was.Was || is.By != was.By) ||
			!stays && findings[i].State != record.Differs {
			return false
		}
	}
	return len(kept) == 0
}

// losesSeal reports whether an entry for a Secret's data is gone. Readers cannot check
// such an entry, so the record must change even at the risk of failing a plain apply.
func losesSeal(stored, next []record.Entry) bool {
	return slices.ContainsFunc(stored, func(old record.Entry) bool {
		return old.Seal != "" && !slices.ContainsFunc(next, func(e record.Entry) bool { return e.Op == old.Op && slices.Equal(e.Path, old.Path) })
	})
}

func annotationsOf(m ownership.Manager) ownership.Claim {
	return ownership.ClaimOf(m).Field("metadata").Field("annotations")
}

// hasRecordKey reports whether a manager applied the record annotation.
func hasRecordKey(m ownership.Manager) bool {
	return m.Applied && annotationsOf(m).Field(record.Annotation).Listed()
}

// lacksRecordKey reports whether a manager applied annotations, but not ours.
func lacksRecordKey(m ownership.Manager) bool {
	return m.Applied && annotationsOf(m).Listed() && !hasRecordKey(m)
}

// recordKeyOwner returns [Result.ClaimIn].
func (who writer) recordKeyOwner(w Write) int {
	for _, m := range who.terraform {
		if w.Mark == record.MarkRelay && m.Name == w.FieldManager && lacksRecordKey(m) {
			return m.Index
		}
	}
	return record.NoIndex
}
