package helm

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/hooktrail/hooktrail/internal/denial"
	"github.com/hooktrail/hooktrail/internal/dryrun"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

// repair undoes some edits of an object.
type repair struct {
	comparison
	// values holds what is to stand in the place of each edit that can be undone.
	values map[*jsondiff.Change]any
	// obstacles says for each other edit why it cannot be.
	obstacles map[*jsondiff.Change]error
}

var errEarlierValueUnknown = errors.New("the chart does not declare it, and no dry run shows what it was")

// planRepair gives each edit the value that a new object would get, so that an edited injection is restored and not deleted.
// It leaves out an edit whose repair would change nothing, such as an image that a webhook has rewritten since.
// The series is nil if no dry run may be sent.
func (c comparison) planRepair(edits []*jsondiff.Change, series *dryrun.Series) repair {
	r := repair{comparison: c, values: map[*jsondiff.Change]any{}, obstacles: map[*jsondiff.Change]error{}}
	var created *dryrun.Run
	var creationErr error
	if series != nil {
		created, creationErr = series.Create(c.declared)
	}
	inDeclared, inCreated := c.edits.Sites(c.declared), c.edits.Sites(c.asCreated(created, edits))
	for _, edit := range edits {
		_, isInDeclared := inDeclared[edit]
		made, isInCreated := inCreated[edit]
		switch {
		case isInDeclared:
			r.values[edit] = edit.Before
		// The edit lies within an element that somebody else has added, such as a sidecar.
		case isInCreated || edit.Path.Last().IsElement() || isUnjudged(creationErr):
			r.values[edit] = made.Value
		default:
			r.obstacles[edit] = errEarlierValueUnknown
		}
	}
	if series == nil || len(r.values) == 0 {
		return r
	}

	// Where admission acts on an update, it must get the declared value. Otherwise it would prefix an image twice.
	updated, err := series.Update(r.object())
	plain := maps.Clone(r.values)
	for edit := range r.values {
		if made, isInCreated := inCreated[edit]; isInCreated && !actsOn(updated, edit) {
			r.values[edit] = made.Value
		}
	}
	if !maps.EqualFunc(plain, r.values, jsondiff.Equal) {
		updated, err = series.Update(r.object())
	}
	r.judge(updated, cmp.Or(series.Fault(), err))
	return r
}

// isUnjudged reports whether a dry run has failed without saying anything about the object. So it does for a user who may only read.
func isUnjudged(err error) bool { return denial.IsUnauthorized(err) || denial.IsFault(err) }

// asCreated returns the declared object with what admission would add to a new one in the places of the edits.
func (c comparison) asCreated(created *dryrun.Run, edits []*jsondiff.Change) map[string]any {
	if created == nil {
		return c.declared
	}
	return created.Made.Apply(c.declared, func(made *jsondiff.Change) bool {
		return slices.ContainsFunc(edits, func(edit *jsondiff.Change) bool { return jsondiff.Overlap(made.Path, edit.Path) }) && created.IsFitToSend(made)
	})
}

func actsOn(run *dryrun.Run, edit *jsondiff.Change) bool {
	return run != nil && slices.ContainsFunc(run.Made.Changes, func(made *jsondiff.Change) bool {
		return !made.IsDefault() && jsondiff.Overlap(made.Path, edit.Path)
	})
}

// judge reads the answer to a dry run of the repair.
func (r *repair) judge(updated *dryrun.Run, err error) {
	if err != nil {
		if !isUnjudged(err) {
			for edit := range r.values {
				r.obstacles[edit] = err
			}
			clear(r.values)
		}
		return
	}
	before, after := r.edits.Sites(dryrun.Content(r.Live)), r.edits.Sites(dryrun.Content(updated.Answer))
	maps.DeleteFunc(r.values, func(edit *jsondiff.Change, _ any) bool { return jsondiff.Equal(before[edit].Value, after[edit].Value) })
}

// object returns the live object with the edits undone, and all else as it is.
func (r *repair) object() map[string]any {
	repaired := r.edits.Edit(r.Admitted, r.declared, func(edit *jsondiff.Change, at jsondiff.Site) any {
		if value, isUndone := r.values[edit]; isUndone {
			return value
		}
		return at.Value
	})
	return dryrun.InPlaceOf(r.Live, r.ByControllers.Apply(repaired, nil))
}

// withoutValues spells a path up to the first element that is named by its content.
func withoutValues(path record.Path) string {
	if i := slices.IndexFunc(path, func(step record.Step) bool { return step.Key == record.ByValue || step.Key == record.ByContent }); i >= 0 {
		path = path[:i]
	}
	return path.String()
}
