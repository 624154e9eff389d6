package recorder

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/internal/kube/schema"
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

	top := place{make(record.Path, 0, maxDepth+1), schema.Of(w.Admitted, w.Old)}
	sent := submitted
	if who.inManagedFields {
		sent = newInference(subject, who.applies).withoutUnowned(top.schema, old, submitted, ownership.ClaimOf(who.all...))
	}
	root, outdated := treeOf(stored, w.Old, func(e record.Entry) bool {
		return ownership.Overtaken(e, who.before, func(manager string) bool { return r.isTerraform(who, manager) })
	})
	track := func(by author, before, after map[string]any) *node {
		return (&stage{author: by}).track(before, after, root, top)
	}
	var edited []record.Entry
	switch {
	case !who.isTerraform:
		s := stage{author: r.otherWriter(w, who, subject, old, sent)}
		root = s.track(old, sent, root, top)
		edited = slices.SortedFunc(slices.Values(s.edited), func(a, b record.Entry) int { return cmp.Compare(a.ID(), b.ID()) })
	case len(stored) > 0:
		root = track(terraform{lossy: who.manager == ownership.TypedManager && !who.applies && !w.isRelays(), old: old, root: root}, old, sent)
	}
	if who.inManagedFields {
		root = track(admission{evidence: record.Inferred}, sent, submitted)
	}
	root = track(admission{evidence: record.Observed}, submitted, admitted)
	if !otherVersion {
		root = r.recordScaling(root, who, subject, object)
	}

	c := collector{subject: subject, seal: func(e record.Entry) string { return sealFor(e, stored, w, subject) }}
	c.collect(root, object, top)
	entries := slices.Concat(c.entries, untouched)
	slices.SortStableFunc(entries, byPriority)
	return staged{entries: entries, injected: c.injected, outdated: outdated, edited: edited}
}

func withMetadata(object, source map[string]any) map[string]any {
	merged := maps.Clone(object)
	merged["metadata"] = source["metadata"]
	return merged
}
