package recorder

import (
	"slices"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

// maxDepth is the nesting past which a value is treated as one piece.
const maxDepth = 64

// change is one difference that a stage found.
type change struct {
	path          record.Path
	before, after any
	// existing is the entry that described before, if any.
	existing *draft
}

// author is whoever made the changes of one stage.
type author interface {
	// attribute reports whether a change is recorded, and returns an entry that says by
	// whom. An Op in it overrides the one that follows from the change.
	attribute(c change) (record.Entry, bool)
	// causesDrift reports whether changes that are not recorded are drift.
	causesDrift() bool
}

// stage moves a tree of entries from one version of an object to the next.
type stage struct {
	author
	inTerraformsWrite bool
	// removedDrift is set once the stage has removed or reverted a value that had drifted.
	removedDrift bool
	// edited are the entries whose values have drifted in this stage.
	edited []record.Entry
}

// track takes the node of before, and returns the node of after. With + for an
// element that has an entry, in a stage whose author is admission:
//
//	before   [app, +proxy]
//	after    [+init, app, +proxy]   proxy's entry moves to index 2, and init gets one
func (s *stage) track(before, after any, n *node, path record.Path) *node {
	if n != nil && n.drift != nil && before == nil && !jsondiff.Equal(after, n.drift.value) {
		n = nil // The drift was a deletion, so the new value is wholly the webhook's.
	}
	if len(path) < maxDepth && (n == nil || n.entry == nil && n.drift == nil) {
		if was, is, ok := jsondiff.Containers[map[string]any](before, after); ok && (len(was)+len(is) > 0 || emptyMeansAbsent(path)) {
			return s.trackObject(was, is, n, path)
		}
		if was, is, ok := jsondiff.Containers[[]any](before, after); ok && (len(was)+len(is) > 0 || before != nil && after != nil) {
			return s.trackList(was, is, n, path)
		}
	}
	return s.trackValue(before, after, n, path)
}

// emptyMeansAbsent reports whether the path leads to a map that means the same empty as absent.
func emptyMeansAbsent(path record.Path) bool {
	return len(path) == 0 || slices.Contains([]string{"metadata", "labels", "annotations", "data"}, path.Last().Field)
}

// trackValue handles a value that is recorded in one piece.
func (s *stage) trackValue(before, after any, n *node, path record.Path) *node {
	if jsondiff.Equal(before, after) {
		return n
	}
	if n != nil && n.drift != nil {
		restored := jsondiff.Equal(after, n.drift.value)
		s.removedDrift = s.removedDrift || before != nil && (restored || after == nil)
		if restored {
			return n.drift.former
		}
		return n
	}
	s.removedDrift = s.removedDrift || n.contains(func(n *node) bool { return n.drift != nil })
	c := change{path: path, before: before, after: after}
	if n != nil {
		c.existing = n.entry
	}
	e, recorded := s.attribute(c)
	switch {
	case !recorded && s.causesDrift():
		s.edited = n.appendEntries(s.edited)
		return &node{drift: &drift{value: before, former: n}}
	case !recorded:
		return nil
	}
	if e.Op == record.Added || n.isAdded() || before == nil && c.existing == nil {
		if e.Op = record.Added; after == nil {
			return nil
		}
		return &node{entry: &draft{Entry: e, isNew: true}}
	}
	if c.existing != nil {
		e.Was, e.WasFields = c.existing.Was, c.existing.WasFields
	} else if e.Was, e.Mirror = record.Sum(before), record.MirrorSum(path, before, after); s.inTerraformsWrite {
		// WasFields lets a reader match a value that lacks some fields, as Terraform's lacks
		// the server's defaults. In another's write, the extra fields could be drift.
		e.WasFields = record.FieldsOf(before)
	}
	if e.Op = record.Removed; after != nil {
		if e.Op = record.Changed; record.Sum(after) == e.Was {
			return nil
		}
	}
	return &node{entry: &draft{Entry: e, isNew: true}}
}

// trackObject tracks each field that either version or the node has.
func (s *stage) trackObject(before, after map[string]any, n *node, path record.Path) *node {
	var next *node
	turnedOff, lostAddition := false, false
	visit := func(name string) {
		was, is, oldChild := before[name], after[name], n.field(name)
		child := s.track(was, is, oldChild, append(path, record.Step{Field: name}))
		lostAddition = lostAddition || is == nil && was != nil && s.causesDrift() && oldChild.contains((*node).isAdded)
		if child == nil {
			return
		}
		if next == nil {
			next = &node{fields: map[string]*node{}}
		}
		next.fields[name] = child
		turnedOff = turnedOff || child.drift != nil && oldChild.isAdded() && is == false
	}
	for name := range after {
		visit(name)
	}
	for name := range before {
		if after[name] == nil {
			visit(name)
		}
	}
	if n != nil {
		for name := range n.fields {
			if before[name] == nil && after[name] == nil {
				visit(name)
			}
		}
	}
	if lostAddition {
		next.dropRemovals(after)
	}
	if turnedOff {
		// A typed resource shows false as it shows no value, so an injected true that
		// somebody turned off can only show through the block that holds it.
		return &node{drift: &drift{value: before, former: n}}
	}
	return next
}
