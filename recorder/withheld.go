package recorder

import (
	"github.com/hooktrail/hooktrail/internal/controllers"
	"github.com/hooktrail/hooktrail/internal/tampering"
	"github.com/hooktrail/hooktrail/internal/withheld"
	"github.com/hooktrail/hooktrail/record"
)

// withWithheld completes a result with the note of how its annotation departs from the record that the write leads to.
// Next holds that record's entries, and advance takes other entries through the same write.
func withWithheld(result Result, w Write, who writer, next record.Record, advance func([]record.Entry) []record.Entry) (_ Result, err error) {
	subject := record.SubjectOf(w.Admitted)
	noted := withheld.Read(subject, who.before, w.TrustedKeys)
	isLeftBehind := result.Withheld || w.Old != nil && who.applies && result.Annotation != "" && result.Annotation == record.Text(w.Old)
	switch {
	case noted.Version == 0 && !isLeftBehind, subject.Group() == controllers.AdmissionGroup:
		return result, nil
	case who.isTerraform && result.Changed && w.Mark != record.MarkUnrecorded:
		if noted.Version != 0 {
			before, _ := w.stored()
			next.Entries = advance(withheld.Complete(before, noted).Entries)
		}
		stored, _ := record.DecodeVerified(subject, result.Annotation, w.TrustedKeys)
		noted = withheld.Between(stored, next)
	case noted.Object.APIVersion == subject.APIVersion:
		if result.Changed {
			noted = withheld.Outside(noted, result.Injected)
		}
		result.Tampered = append(result.Tampered, tamperedAmong(noted, w, who, result.Changed)...)
	}
	result.WithheldRecord, _, err = w.signedWithin(noted, room(w)-len(result.Annotation))
	return result, err
}

// tamperedAmong returns the noted entries that no longer match after another's write, each with whoever first changed it.
func tamperedAmong(noted record.Record, w Write, who writer, isChange bool) []record.Tampering {
	var tampered []record.Tampering
	known, before := tampering.Read(who.before), noted.Check(w.Old, nil)
	for i, f := range noted.Check(w.Admitted, nil) {
		user, isKnown := known.WriterOf(f.Entry)
		if before[i].State != record.Differs {
			user = w.User
		}
		if f.State == record.Differs && (isKnown || isChange) {
			tampered = append(tampered, record.Tampering{Entry: f.Entry, Writer: user})
		}
	}
	return tampered
}
