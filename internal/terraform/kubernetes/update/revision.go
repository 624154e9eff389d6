package update

import (
	"slices"

	"github.com/hooktrail/hooktrail/internal/dryrun"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

// Revision is a change to the live object that an update makes and Terraform's plan does not show.
type Revision struct {
	Path record.Path
	Op   record.Op
	// OldImage and NewImage are set for an injected container and for its image. They are no part of the configuration.
	OldImage, NewImage string
}

func revisionOf(c *jsondiff.Change, isInjected map[string]bool) Revision {
	r, before, after := Revision{Path: c.Path, Op: c.Op}, c.Before, c.After
	switch image := record.FieldPath("image"); {
	case c.Path.Last().IsElement():
		before, after = jsondiff.At(before, image), jsondiff.At(after, image)
	case c.Path.Last().Field != "image" || !isInjected[c.Path[:len(c.Path)-1].String()]:
		return r
	}
	r.OldImage, _ = before.(string)
	r.NewImage, _ = after.(string)
	return r
}

// revisions compares what the update will store with what its plan suggests: that every hidden injection stays as it is.
func (d *draft) revisions(chosen choice) []Revision {
	e := d.explanation
	suggested := d.withControllers(e.ByAdmission.Edit(d.intent.Object, d.intent.Object, func(c *jsondiff.Change, at jsondiff.Site) any {
		if c.IsAtomicList() && !c.Fits(at.Value) {
			return withElementsOf(c, at.Value)
		}
		return c.Onto(at.Value)
	}))
	stored := chosen.target
	if chosen.predicted != nil {
		stored = dryrun.Content(chosen.predicted)
	}
	isStamp := map[string]bool{}
	for _, c := range chosen.stamps {
		isStamp[c.Path.String()] = true
	}
	isAdded := map[string]bool{}
	for _, c := range e.ByAdmission.Changes {
		isAdded[c.Path.String()] = c.Op == record.Added
	}
	live := dryrun.Content(e.Live)
	differences := jsondiff.Diff(e.Schema, suggested, stored)
	inLive := differences.Sites(live)
	var revisions []Revision
	for _, c := range differences.Changes {
		// The live object has no place for a change within an element that the update itself brings.
		at, hasPlace := inLive[c]
		if !hasPlace || e.Resource.IsDefault(e.Live, c) || isWithin(c.Path, isStamp) {
			continue
		}
		if c.IsAtomicList() {
			revisions = append(revisions, revisionsOfList(c, at.Value)...)
		} else if c.Op == record.Reordered || jsondiff.Equal(at.Value, c.Before) || c.Op != record.Added && jsondiff.Covers(at.Value, c.Before) {
			// Otherwise admission acts on a value that the update itself brings, which is part of that change.
			revisions = append(revisions, revisionOf(c, isAdded))
		}
	}
	return revisions
}

// revisionsOfList names the elements that a list without keys gains and loses against the live one.
func revisionsOfList(c *jsondiff.Change, live any) []Revision {
	has, _ := live.([]any)
	isLive := map[string]bool{}
	for _, id := range c.Schema.Identities(has) {
		isLive[id] = true
	}
	isNew := func(element any) bool { return !isLive[c.Schema.Identities([]any{element})[0]] }
	elements := c.Elements()
	rewritesNew := slices.ContainsFunc(elements, func(element *jsondiff.Change) bool { return element.Op == record.Removed && isNew(element.Before) })
	var revisions []Revision
	for _, element := range elements {
		switch {
		case element.Op == record.Removed && isNew(element.Before), element.Op == record.Added && rewritesNew:
		case element.Op == record.Reordered && !c.Fits(live) && !jsondiff.Equal(jsondiff.WithDefaults(c.Schema, c.Before, live), live):
		default:
			revisions = append(revisions, Revision{Path: element.Path, Op: element.Op})
		}
	}
	return revisions
}

func isWithin(path record.Path, paths map[string]bool) bool {
	for length := len(path); length > 0 && len(paths) > 0; length-- {
		if paths[path[:length].String()] {
			return true
		}
	}
	return false
}
