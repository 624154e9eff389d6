package recorder

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/record"
)

// staged is what a write makes of the stored entries.
type staged struct {
	// entries describe the admitted object, and injected are those that this write brought.
	entries, injected []record.Entry
	// outdated entries did not describe the old object. edited ones did, until the writer changed their fields.
	outdated, edited []record.Entry
}

// runStages takes the stored entries through the write's stages.
// old and admitted are the [Snapshot] of those two objects.
func (r *Recorder) runStages(w Write, who writer, subject record.Subject, stored []record.Entry,
	old, admitted map[string]any,
) staged {
	object, submitted := w.Admitted, w.Snapshot
	if submitted == nil {
		submitted = admitted
	}
	// Only metadata survives a write to /status, and only metadata has the same
	// paths in every API version.
	var untouched []record.Entry
	otherVersion := subject.APIVersion != record.SubjectOf(object).APIVersion
	if w.Old != nil && (w.Subresource != "" || otherVersion) {
		submitted, admitted, object = withMetadata(old, submitted), withMetadata(old, admitted), withMetadata(w.Old, object)
	}
	if otherVersion {
		outside := func(e record.Entry) bool { return e.Path[0].Field != "metadata" }
		untouched = slices.DeleteFunc(slices.Clone(stored), func(e record.Entry) bool { return !outside(e) })
		stored = slices.DeleteFunc(slices.Clone(stored), outside)
	}

	sent := submitted
	if who.inManagedFields {
		sent = newInference(subject, who.applies).withoutUnowned(old, submitted, ownership.ClaimOf(who.all...))
	}
	path := make(record.Path, 0, maxDepth+1)
	root, outdated := treeOf(stored, w.Old, func(e record.Entry) bool {
		return ownership.Overtaken(e, who.before, func(manager string) bool { return r.isTerraform(who, manager) })
	})
	track := func(by author, before, after map[string]any) (next *node, removedDrift bool) {
		s := stage{author: by, inTerraformsWrite: who.isTerraform}
		return s.track(before, after, root, path), s.removedDrift
	}
	var edited []record.Entry
	switch {
	case !who.isTerraform:
		s := stage{author: r.otherWriter(w, who, subject, old, sent)}
		root = s.track(old, sent, root, path)
		edited = slices.SortedFunc(slices.Values(s.edited), func(a, b record.Entry) int { return cmp.Compare(a.ID(), b.ID()) })
	case len(stored) > 0:
		root, _ = track(terraform{lossy: who.manager == ownership.TypedManager && !who.applies && !w.isRelays(), old: old, root: root}, old, sent)
	}
	if who.inManagedFields {
		root, _ = track(admission{evidence: record.Inferred}, sent, submitted)
	}
	webhooks := admission{evidence: record.Observed, additionsOnly: subject.IsSecret() && !who.isTerraform}
	next, removedDrift := track(webhooks, submitted, admitted)
	if removedDrift {
		// The webhooks may have put the drift back in another form: to rewrite a person's
		// argument is to remove one element and add another. So nothing of theirs is recorded.
		next, _ = track(unrecorded{}, submitted, admitted)
	}
	root = next
	if !otherVersion {
		root = r.recordScaling(root, who, subject, object)
	}

	c := collector{subject: subject, byTerraform: who.isTerraform, seal: func(e record.Entry) string { return sealFor(e, stored, w, subject) }}
	c.collect(root, object, path)
	entries := slices.Concat(c.entries, untouched)
	slices.SortStableFunc(entries, byPriority)
	return staged{entries: entries, injected: c.injected, outdated: outdated, edited: edited}
}

func withMetadata(object, source map[string]any) map[string]any {
	merged := maps.Clone(object)
	merged["metadata"] = source["metadata"]
	return merged
}
