package update

import (
	"slices"

	"github.com/hooktrail/hooktrail/internal/dryrun"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

// object returns the whole object that a decision sends in place of the live one.
func (d Decision) object() map[string]any {
	return jsondiff.With(dryrun.InPlaceOf(d.Explanation.Live, d.Target), dryrun.RecordPath, d.recordToSubmit())
}

// recordToSubmit returns the value of the record's annotation, or nil. It lacks the entries that the configuration
// has taken over, which tells the recorder to drop them. The memory knows of those too, but a plain apply erases it.
func (d Decision) recordToSubmit() any {
	r, live := d.Explanation.Resource, d.Explanation.Live
	location, text := record.NewLocator(live).Locate(dryrun.RecordPath)
	stored, err := record.DecodeVerified(record.SubjectOf(live), record.Text(live), nil)
	switch configured := jsondiff.At(r.Configured, dryrun.RecordPath); {
	case configured != nil:
		return configured
	case text != nil && err == nil && stored.Version == 0 && d.Explanation.Owners().In(live).At(location).Ours.Listed():
		return nil // A copy of another object's record is there for just as long as the configuration sets it.
	}
	takenOver := r.TakenOver(stored, d.Intent.Object)
	if len(takenOver) == 0 {
		return text
	}
	slices.Sort(takenOver)
	stored.Entries = slices.DeleteFunc(stored.Entries, func(e record.Entry) bool {
		_, isTakenOver := slices.BinarySearch(takenOver, e.ID())
		return isTakenOver
	})
	trimmed, _ := record.Encode(stored) // It was decoded from JSON.
	return trimmed
}
