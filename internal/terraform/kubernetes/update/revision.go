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
}

// revisions compares the prediction with an update that leaves every injection as it is.
func (d *draft) revisions(x decision) []Revision {
	unrevised := d.injected.Onto(d.bare, jsondiff.LayAll)
	if d.keepsPodTemplate(unrevised) {
		unrevised = d.withLivePodTemplate(unrevised)
	}
	changes := d.injectionsIn(d.live, dryrun.Between(unrevised, x.predicted))
	var rewritten []*jsondiff.Change
	// Admission's work on a value that the update itself brings is part of that change.
	isOnNewValue := func(c *jsondiff.Change) bool {
		if c.Op == record.Added {
			return jsondiff.At(d.live, c.Path[:c.Shared]) == nil && slices.ContainsFunc(c.Path[:c.Shared], record.Step.IsElement)
		}
		return c.Op != record.Reordered && !d.liveHas(c)
	}
	for _, c := range changes {
		if c.Op == record.Removed && isOnNewValue(c) {
			rewritten = append(rewritten, c)
		}
	}
	var revisions []Revision
	for _, c := range changes {
		varies := slices.ContainsFunc(x.varying, func(in *injection) bool {
			isNextVersion := c.Op == record.Added && isUnkeyed(in.Path.Last()) && jsondiff.IsVersionOf(in.After, c.After)
			return isNextVersion || jsondiff.HasPrefix(c.Path, in.Path)
		})
		standsIn := c.Op == record.Added && slices.ContainsFunc(rewritten, func(old *jsondiff.Change) bool { return jsondiff.IsVersionOf(old.Before, c.After) })
		stays := c.Op == record.Added && slices.ContainsFunc(d.obsolete, func(old *jsondiff.Change) bool {
			return slices.Equal(old.Path, c.Path) && jsondiff.Alike(old.After, c.After)
		})
		if !varies && !standsIn && !stays && !isOnNewValue(c) {
			revisions = append(revisions, Revision{c.Path, c.Op})
		}
	}
	return revisions
}

// liveHas reports whether the live object has the value that a change replaces.
func (d *draft) liveHas(c *jsondiff.Change) bool {
	if !c.Path.Last().IsElement() {
		// An element without a key is named by its content, which the change alters.
		return jsondiff.Alike(jsondiff.At(d.live, c.Path), c.Before) || slices.ContainsFunc(c.Path, isUnkeyed) && d.injects(c.Before)
	}
	list, _ := jsondiff.At(d.live, c.Path[:len(c.Path)-1]).([]any)
	return d.injects(c.Before) || slices.ContainsFunc(list, func(element any) bool { return jsondiff.Covers(element, c.Before) })
}

// injects reports whether a value is one that was injected, or part of one.
func (d *draft) injects(value any) bool {
	return slices.ContainsFunc(d.open, func(in *injection) bool { return in.After != nil && has(in.After, value) })
}

func has(tree, value any) bool {
	switch container := tree.(type) {
	case map[string]any:
		for _, child := range container {
			if has(child, value) {
				return true
			}
		}
	case []any:
		if slices.ContainsFunc(container, func(child any) bool { return has(child, value) }) {
			return true
		}
	}
	return jsondiff.Alike(tree, value)
}
