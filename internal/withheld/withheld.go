// Package withheld notes the injections that a record could not take.
//
// A plain kubernetes_manifest fails if its annotations change during an apply, so the recorder leaves the record
// behind. What that apply brought must still reach an audit. It goes into managedFields, under a manager that owns no
// real field, and hides nothing from a plan:
//
//	manager: hooktrail-withheld
//	fieldsV1: {"f:hooktrail/withheld": {"f:<a record; see Between>": {}}}
package withheld

import (
	"crypto/ed25519"
	"slices"
	"strings"

	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/record"
)

// Manager is the name of the note's entry in managedFields.
const Manager = "hooktrail-withheld"

const rootField = "f:hooktrail/withheld"

// Note returns the fieldsV1 that hold an encoded record, or nil for none.
func Note(text string) map[string]any {
	if text == "" {
		return nil
	}
	return map[string]any{rootField: map[string]any{"f:" + text: map[string]any{}}}
}

// Read returns the record that an object's managers note. It is the zero value if that is missing or unreadable.
func Read(subject record.Subject, managers []ownership.Manager, keys []ed25519.PublicKey) (r record.Record) {
	if i := slices.IndexFunc(managers, func(m ownership.Manager) bool { return m.Name == Manager }); i >= 0 {
		texts, _ := managers[i].Fields[rootField].(map[string]any)
		for text := range texts {
			r, _ = record.DecodeVerified(subject, strings.TrimPrefix(text, "f:"), keys)
		}
	}
	return r
}

// Between returns the note that completes a stored record to the true one. Its entries are those that
// the stored one lacks. Its former entries, in Tampered, are those that the stored one should no longer list.
func Between(stored, whole record.Record) record.Record {
	noted := record.Record{Object: whole.Object, Entries: slices.DeleteFunc(slices.Clone(whole.Entries), isAmong(stored.Entries, valueID))}
	for _, e := range slices.DeleteFunc(slices.Clone(stored.Entries), isAmong(whole.Entries, record.Entry.ID)) {
		noted.Tampered = append(noted.Tampered, record.Tampering{Entry: e})
	}
	for _, t := range stored.Tampered {
		noted.Tampered = append(noted.Tampered, record.Tampering{Entry: t.Entry})
	}
	return noted
}

// Complete undoes [Between]. It keeps what the stored record has gained since.
func Complete(stored, noted record.Record) record.Record {
	if noted.Version == 0 {
		return stored
	}
	former := make([]record.Entry, len(noted.Tampered))
	for i, t := range noted.Tampered {
		former[i] = t.Entry
	}
	isFormer, isReplaced := isAmong(former, valueID), isAmong(noted.Entries, record.Entry.ID)
	isOutdated := func(e record.Entry) bool { return isFormer(e) || isReplaced(e) }
	whole := stored
	whole.Version, whole.Object, whole.Omitted = noted.Version, noted.Object, stored.Omitted+noted.Omitted
	whole.Entries = append(slices.DeleteFunc(slices.Clone(stored.Entries), isOutdated), noted.Entries...)
	whole.Tampered = slices.DeleteFunc(slices.Clone(stored.Tampered), func(t record.Tampering) bool { return isOutdated(t.Entry) })
	return whole
}

// Outside returns what a note says of other places than those of the given entries.
func Outside(noted record.Record, entries []record.Entry) record.Record {
	isGiven := isAmong(entries, record.Entry.ID)
	noted.Entries = slices.DeleteFunc(slices.Clone(noted.Entries), isGiven)
	noted.Tampered = slices.DeleteFunc(slices.Clone(noted.Tampered), func(t record.Tampering) bool { return isGiven(t.Entry) })
	return noted
}

func valueID(e record.Entry) string {
	return e.ID() + " " + e.Digest + e.Seal + " " + e.Was + " " + e.List
}

func isAmong(entries []record.Entry, id func(record.Entry) string) func(record.Entry) bool {
	ids := make(map[string]bool, len(entries))
	for _, e := range entries {
		ids[id(e)] = true
	}
	return func(e record.Entry) bool { return ids[id(e)] }
}
