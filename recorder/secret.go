package recorder

import (
	"slices"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

// sealFor returns the seal of a Secret's entry. It is the stored one while the value is
// the same, so that a write that changes nothing does not change the record.
func sealFor(e record.Entry, stored []record.Entry, w Write, subject record.Subject) string {
	was, is := jsondiff.At(w.Old, e.Path), jsondiff.At(w.Admitted, e.Path)
	if i := slices.IndexFunc(stored, func(old record.Entry) bool { return slices.Equal(old.Path, e.Path) && old.Seal != "" }); i >= 0 && jsondiff.Equal(was, is) {
		return stored[i].Seal
	}
	return newSeal(w, subject)
}

// newSeal returns a [record.Entry.Seal] that depends on the write and not on the value.
// Even a keyed digest of the value would leak: whoever can reach the recorder could
// have it digest their guesses.
func newSeal(w Write, subject record.Subject) string {
	metadata, _ := w.Old["metadata"].(map[string]any)
	return record.Sum([]any{subject.String(), metadata["resourceVersion"]})
}
