package recorder

import (
	"maps"
	"slices"

	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/record/ownership"
)

// follow takes the stored entries through the write's stages. It returns the
// entries that describe the admitted object, and those that this write brought.
func (r *Recorder) follow(w Write, who writer, subject record.Subject, stored []record.Entry) (entries, fresh []record.Entry) {
	object := w.Admitted
	old, submitted, admitted := Snapshot(w.Old, w.Key), w.Snapshot, Snapshot(object, w.Key)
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
	if who.tracked {
		sent = inference{applied: who.applies, builtIn: isBuiltIn(subject)}.withoutUnowned(old, submitted, ownership.ClaimOf(who.all...))
	}
	path := make(record.Path, 0, deepest+1)
	pinned := pinEntries(stored, w.Old, func(e record.Entry) bool {
		return ownership.Overtaken(e, who.before, func(manager string) bool { return r.isTerraform(who, manager) })
	})
	advance := func(by author, before, after map[string]any) (next *pins, erasedDrift bool) {
		s := stage{author: by, inTerraformsWrite: who.isTerraform}
		return s.advance(before, after, pinned, path), s.erasedDrift
	}
	switch {
	case !who.isTerraform:
		pinned, _ = advance(r.bystander(w, who, subject, old, sent), old, sent)
	case len(stored) > 0:
		pinned, _ = advance(terraform{typed: !who.applies, old: old, pinned: pinned}, old, sent)
	}
	if who.tracked {
		pinned, _ = advance(admission{evidence: record.Inferred}, sent, submitted)
	}
	webhooks := admission{evidence: record.Observed, additionsOnly: subject.IsSecret() && !who.isTerraform}
	next, erasedDrift := advance(webhooks, submitted, admitted)
	if erasedDrift {
		// Whatever else the webhooks did may be that drift in another form, as when they rewrite an argument.
		next, _ = advance(nobody{}, submitted, admitted)
	}
	pinned = next
	if !otherVersion {
		pinned = r.pinScaling(pinned, who, subject, object)
	}

	c := collector{subject: subject, seal: func(e record.Entry) string { return sealFor(e, stored, w, subject) }}
	c.collect(pinned, object, path)
	entries = slices.Concat(c.entries, untouched)
	slices.SortStableFunc(entries, byWorth)
	return entries, c.fresh
}

// sealFor keeps the stored seal while the value is the same, so that a write that changes nothing stays one.
func sealFor(e record.Entry, stored []record.Entry, w Write, subject record.Subject) string {
	_, was := record.NewLocator(w.Old).Locate(e.Path)
	_, is := record.NewLocator(w.Admitted).Locate(e.Path)
	if i := slices.IndexFunc(stored, func(old record.Entry) bool { return slices.Equal(old.Path, e.Path) && old.Seal != "" }); i >= 0 && same(was, is) {
		return stored[i].Seal
	}
	return newSeal(w, subject)
}

// newSeal names the write. Even a keyed digest of the value would not do: whoever
// can reach the recorder could have it digest their guesses.
func newSeal(w Write, subject record.Subject) string {
	metadata, _ := w.Old["metadata"].(map[string]any)
	return record.Sum([]any{subject.String(), metadata["resourceVersion"]})
}

func withMetadata(object, source map[string]any) map[string]any {
	merged := maps.Clone(object)
	merged["metadata"] = source["metadata"]
	return merged
}

// admission is the author of what webhooks, plugins and policies do.
type admission struct {
	evidence record.Evidence
	// additionsOnly is for others' writes to a Secret. Its entries cannot say what
	// was replaced, so a reader would take a rewrite of drift for one of Terraform's value.
	additionsOnly bool
}

func (a admission) vouch(c change) (record.Entry, bool) {
	return record.Entry{By: record.Webhook, Evidence: a.evidence}, !a.additionsOnly || c.before == nil || c.pinned != nil
}

func (admission) drifts() bool { return false }

// nobody is an author who vouches for nothing.
type nobody struct{}

func (nobody) vouch(change) (record.Entry, bool) { return record.Entry{}, false }

func (nobody) drifts() bool { return false }
