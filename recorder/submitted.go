package recorder

import (
	"slices"

	"github.com/hooktrail/hooktrail/record"
)

// submittedText returns the record annotation as the client sent it.
func (w Write) submittedText() string {
	if w.SubmittedRecord != nil {
		return *w.SubmittedRecord
	}
	return record.Text(w.Admitted)
}

// submitted returns the record that the client sent, or the zero value if it sent
// no valid one about this object.
func (w Write) submitted() record.Record {
	r, _ := record.DecodeFor(record.SubjectOf(w.Admitted), w.submittedText())
	return r
}

// withoutTakenOver drops the entries that the relay left out of its record, which it
// does when the configuration sets an injected field to the value that it has. A
// missing or unreadable record drops nothing.
func withoutTakenOver(stored []record.Entry, w Write) []record.Entry {
	if w.submittedText() == record.Text(w.Old) {
		return stored
	}
	if submitted := w.submitted(); submitted.Version != 0 {
		return forget(stored, submitted)
	}
	return stored
}

// forget returns the stored entries that the submitted record still has.
// Anybody may ask: fewer entries hide less.
func forget(stored []record.Entry, submitted record.Record) []record.Entry {
	wanted := map[string]bool{}
	for _, e := range submitted.Entries {
		wanted[e.ID()] = true
	}
	// A list that loses an addition loses its removals too; see [node.dropRemovals].
	lostAddition := map[string]bool{}
	for _, e := range stored {
		if e.Op == record.Added && !wanted[e.ID()] {
			lostAddition[listOf(e)] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(stored), func(e record.Entry) bool {
		return !wanted[e.ID()] || e.Op == record.Removed && listOf(e) != "" && lostAddition[listOf(e)]
	})
}

// listOf names the list whose element the entry addresses, or returns "".
func listOf(e record.Entry) string {
	if !e.Path.Last().IsElement() {
		return ""
	}
	return e.Path[:len(e.Path)-1].String()
}

// withAdopted adds the submitted record's entries as inferred ones, unless they are marked as unverified. One
// takes the place of a stored entry only if that is unverified. They are checked against the object like stored ones.
func withAdopted(stored []record.Entry, w Write, subject record.Subject) []record.Entry {
	entries, index := slices.Clone(stored), map[string]int{}
	for i, e := range entries {
		index[e.ID()] = i
	}
	for _, e := range w.submitted().Entries {
		i, isStored := index[e.ID()]
		if e.Unverified || isStored && !entries[i].Unverified {
			continue
		}
		if e.Evidence = record.Inferred; record.MayBeSecret(e.Path, nil) && e.Op != record.Reordered {
			e.Was = ""
		}
		if record.IsSecretData(subject, e.Path) && e.Op != record.Removed {
			e.Digest, e.Exact, e.Fields, e.Seal = "", "", record.Fields{}, newSeal(w, subject)
		}
		if isStored {
			entries[i] = e
		} else {
			entries = append(entries, e)
		}
	}
	return entries
}
