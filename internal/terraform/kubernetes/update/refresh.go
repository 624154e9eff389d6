package update

import (
	"slices"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/record/overlay"
)

// Hide lifts the entries that hold off an object as a resource shows it.
func Hide(entries []record.Entry, shown map[string]any, options overlay.Options) overlay.Overlay {
	findings := check(entries, shown, options.View)
	for i, f := range findings {
		// A manifest shows an object such as emptyDir: {} as it shows none.
		if options.View == nil && f.Op == record.Added && f.State == record.Differs && f.Digest == record.Sum(nil) && !f.Path.Last().IsElement() {
			findings[i].State = record.Unseen
		}
	}
	return overlay.Undo(shown, findings, options)
}

// WithoutRecord returns the object without the record, which is itself an injection.
// Annotations that held nothing else go with it, unless they are wanted.
func WithoutRecord(object map[string]any, wantsAnnotations bool) map[string]any {
	without := jsondiff.With(object, recordPath, nil)
	if annotations := recordPath[:2]; wantsAnnotations && record.Text(object) != "" && jsondiff.At(without, annotations) == nil {
		return jsondiff.With(without, annotations, map[string]any{})
	}
	return without
}

// ForPlan returns the entries that may be judged against a configuration. One that
// does not say what it replaced would take a new value for the old one.
func ForPlan(entries []record.Entry, memory Memory) []record.Entry {
	return slices.DeleteFunc(asLeftovers(slices.Clone(entries)), func(e record.Entry) bool {
		return e.Op != record.Added && e.Was == "" || len(memory.Overruled) == 0 && memory.overrules(e)
	})
}

// WithTakenOver adds the injected scalars that the configuration now sets to the
// value that they have. The object does not change by that, so it must not be replaced.
func WithTakenOver(visible, configured map[string]any, entries []record.Entry) map[string]any {
	takenOver := slices.DeleteFunc(check(entries, configured, nil), func(f record.Finding) bool {
		return f.Op != record.Added || f.State != record.Matches || !f.Fields.IsZero() || f.Path.Last().IsElement()
	})
	without := overlay.Undo(configured, takenOver, overlay.Options{}).Visible
	return jsondiff.Between(without, configured).Onto(visible, jsondiff.LayAll)
}
