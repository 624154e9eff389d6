package recorder

import (
	"slices"
	"sort"

	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/record/ownership"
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
	switch {
	case subject.Group() == "admissionregistration.k8s.io":
		// The provider's resource for admission policies puts every annotation into state.
		return storeNothing
	case !hasRecord && len(who.terraform) == 0 && !who.isTerraform:
		return storeNothing
	case r.policy.RecordPlainApplies || w.Mark == record.MarkRelay:
		return storeNew
	}
	typed := slices.ContainsFunc(who.terraform, func(m ownership.Manager) bool { return !m.Applied })
	plansAnnotations := !typed && slices.ContainsFunc(who.terraform, lacksRecordKey)
	switch {
	case plansAnnotations && (who.applies || !hasRecord):
		return storeNothing
	case who.applies && w.Old != nil && (!typed || slices.ContainsFunc(who.terraform, hasRecordKey)):
		// On a typed resource's object, an apply that does not send the record back is one of kubernetes_labels or its kin.
		return storeOld
	}
	return storeNew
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

const (
	// annotationsLimit is the API server's limit on all keys and values together.
	annotationsLimit = 256 << 10
	// objectLimit is etcd's default limit on one request.
	objectLimit = 1536 << 10
	// headroom is left for what is added after admission, such as the annotations
	// that the Deployment controller puts beside those it copies.
	headroom = 2 << 10
)

// room returns how long a record the admitted object can take.
func room(w Write) int {
	metadata, _ := w.Admitted["metadata"].(map[string]any)
	annotations, _ := metadata["annotations"].(map[string]any)
	used := len(record.Annotation)
	for key, value := range annotations {
		if text, _ := value.(string); key != record.Annotation {
			used += len(key) + len(text)
		}
	}
	// Half of the object's room is held back, because JSON escapes the record's quotes.
	inObject := (objectLimit - headroom - w.Size + len(record.Text(w.Admitted))) / 2
	return min(record.MaxSize, annotationsLimit-headroom-used, inObject)
}

func keepIfRoom(text string, w Write) string {
	if len(text) > room(w) {
		return ""
	}
	return text
}

// encodeWithin returns as much of the record as fits, and how many entries do
// not. It returns no text for a record that says nothing or cannot fit at all.
func encodeWithin(r record.Record, limit int) (text string, omitted int, err error) {
	all, omittedBefore := r.Entries, r.Omitted
	if len(all) == 0 && r.Manager == "" && omittedBefore == 0 {
		return "", 0, nil
	}
	encodeFirst := func(count int) bool {
		r.Entries, r.Omitted = all[:count], max(omittedBefore, len(all)-count)
		text, err = record.Encode(r)
		return len(text) <= limit
	}
	const shortestEntry = 50
	most := min(len(all), max(limit, 0)/shortestEntry)
	if most == len(all) && encodeFirst(most) {
		return text, 0, err
	}
	count := sort.Search(most+1, func(count int) bool { return !encodeFirst(count) }) - 1
	if count < 0 {
		return "", len(all), err
	}
	encodeFirst(count)
	return text, len(all) - count, err
}
