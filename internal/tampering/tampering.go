// Package tampering notes which entries of a record no longer match, without changing the record.
//
// A validator may forbid a writer to change annotations, so the recorder leaves the record alone when somebody
// edits an injection. Every write may change managedFields, though, and an audit reads that with the metadata. The note
// is an entry there, of a manager that owns no real field:
//
//	manager: hooktrail-tampering
//	fieldsV1: {"f:hooktrail/tampered": {"f:by alice": {"f:<digest of the entry>": {}}}}
package tampering

import (
	"slices"
	"strings"

	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/record"
)

// Manager is the name of the note's entry in managedFields.
const Manager = "hooktrail-tampering"

const (
	rootField    = "f:hooktrail/tampered"
	writerPrefix = "f:by "
)

// keyOf binds a note to one injected value, so that it says nothing of a later one.
func keyOf(e record.Entry) string { return "f:" + record.Sum([]any{e.ID(), e.Digest, e.Seal}) }

// Note returns the fieldsV1 of the entry, or nil if there is nothing to note.
func Note(tampered []record.Tampering) map[string]any {
	if len(tampered) == 0 {
		return nil
	}
	byWriter := map[string]any{}
	for _, t := range tampered {
		keys, _ := byWriter[writerPrefix+t.Writer].(map[string]any)
		if keys == nil {
			keys = map[string]any{}
		}
		keys[keyOf(t.Entry)], byWriter[writerPrefix+t.Writer] = map[string]any{}, keys
	}
	return map[string]any{rootField: byWriter}
}

// Noted is an object's note. The zero value notes nothing.
type Noted struct{ writers map[string]string }

// Read finds the note among an object's managers.
func Read(managers []ownership.Manager) Noted {
	i := slices.IndexFunc(managers, func(m ownership.Manager) bool { return m.Name == Manager })
	if i < 0 {
		return Noted{}
	}
	noted := Noted{writers: map[string]string{}}
	byWriter, _ := managers[i].Fields[rootField].(map[string]any)
	for writer, set := range byWriter {
		keys, _ := set.(map[string]any)
		for key := range keys {
			noted.writers[key] = strings.TrimPrefix(writer, writerPrefix)
		}
	}
	return noted
}

// WriterOf reports whether an entry is noted. The user is empty if the recorder did not see the write.
func (n Noted) WriterOf(e record.Entry) (user string, isNoted bool) {
	if n.writers == nil {
		return "", false
	}
	user, isNoted = n.writers[keyOf(e)]
	return user, isNoted
}

// Owners names the managers of the value that stands in an entry's place. The order of a list has none.
func Owners(e record.Entry, object map[string]any, managers []ownership.Manager) []string {
	location, value := record.NewLocator(object).Locate(e.Path)
	if value == nil || e.Op == record.Reordered {
		return nil
	}
	return ownership.ManagersAt(managers, object, location)
}

// IsSuperseded reports whether the [Owners] of a field that no longer matches are Terraform's alone. Then nobody
// has tampered: a write of Terraform's has left the record behind, as a manifest's plain apply must.
func IsSuperseded(owners []string, isTerraform func(manager string) bool) bool {
	return len(owners) > 0 && !slices.ContainsFunc(owners, func(name string) bool { return !isTerraform(name) })
}
