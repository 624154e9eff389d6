package recorder

import (
	"slices"

	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/record"
)

// keepsCopy reports whether the object carries the record of another object, which must stay.
// It means nothing here, and replacing it would only make whoever copied it write again.
func (who writer) keepsCopy(w Write, subject record.Subject, hasOwnRecord bool) bool {
	if !isCopy(record.Text(w.Admitted), subject) {
		return false
	}
	sentIt := func(m ownership.Manager) bool { return annotationsOf(m).Field(record.Annotation).Listed() }
	if who.isTerraform {
		return slices.ContainsFunc(who.terraform, sentIt)
	}
	// A copy without an owner came with a restored backup, and nobody wants it.
	return !hasOwnRecord && (len(who.terraform) == 0 || slices.ContainsFunc(who.all, sentIt))
}

func isCopy(text string, subject record.Subject) bool {
	if text == "" {
		return false
	}
	r, err := record.Decode(text)
	// The API server has yet to choose the name, which could be the one in the record.
	if subject.Name == "" && (record.Record{Object: subject}).IsAbout(r.Object) {
		subject.Name = r.Object.Name
	}
	return err == nil && !r.IsAbout(subject)
}
