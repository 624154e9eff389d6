package recorder

import (
	"slices"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/schema"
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
	// removedDrift is set once the stage has removed a value that had drifted from the container at hand.
	removedDrift bool
	// edited are the entries whose values have drifted in this stage.
	edited []record.Entry
}

// place is where a stage is in the object.
type place struct {
	path   record.Path
	schema schema.Schema
}

func (at place) field(name string) place {
	return place{append(at.path, record.Step{Field: name}), at.schema.Member(name)}
}

// track takes the node of before, and returns the node of after. With + for an
// element that has an entry, in a stage whose author is admission:
//
//	before   [app, +proxy]
//	after    [+init, app, +proxy]   proxy's entry moves to index 2, and init gets one
func (s *stage) track(before, after any, n *node, at place) *node {
	was, is, areLists := jsondiff.Containers[[]any](before, after)
	if len(at.path) < maxDepth && len(was)+len(is) > 0 && areLists && at.schema.IsAtomic(was) && !n.isAdded() {
		return s.trackAtomicList(was, is, n, at)
	}
	if n != nil && n.drift != nil && before == nil && !jsondiff.Equal(after, n.drift.value) {
		n = nil // The drift was a deletion, so the new value is wholly the webhook's.
	}
	if len(at.path) < maxDepth && (n == nil || n.entry == nil && n.drift == nil) {
		if areLists && (len(was)+len(is) > 0 || before != nil && after != nil) {
			return s.inContainer(func(s *stage) *node { return s.trackList(was, is, n, at) })
		}
		if was, is, ok := jsondiff.Containers[map[string]any](before, after); ok && (len(was)+len(is) > 0 || emptyMeansAbsent(at.path)) {
			return s.inContainer(func(s *stage) *node { return s.trackObject(was, is, n, at) })
		}
	}
	return s.trackValue(before, after, n, at.path)
}

// inContainer tracks an object or a keyed list. A webhook that removes a person's value from it may
// have put that back in another form, such as under another name. So nothing that it did there is recorded.
func (s *stage) inContainer(track func(*stage) *node) *node {
	outer := s.removedDrift
	s.removedDrift = false
	next := track(s)
	if _, isAdmission := s.author.(admission); isAdmission && s.removedDrift {
		next = track(&stage{author: unrecorded{}})
	}
	s.removedDrift = outer
	return next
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
		if s.removedDrift = s.removedDrift || after == nil; jsondiff.Equal(after, n.drift.value) {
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
		e.Unverified = e.By == record.Webhook && n.isAdded() && c.existing.Unverified
		return &node{entry: &draft{Entry: e, isNew: true}}
	}
	if e = withEarlierValue(e, c.existing, path, before); c.existing == nil {
		e.Mirror = record.MirrorSum(path, before, after)
	}
	if e.Op = record.Removed; after != nil {
		if e.Op = record.Changed; record.WasSum(after) == e.Was {
			return nil
		}
	}
	return &node{entry: &draft{Entry: e, isNew: true}}
}

// withEarlierValue completes the entry of a change with what the value was before anybody injected anything.
// A webhook that acts on the value of an unverified entry does not thereby vouch for that.
func withEarlierValue(e record.Entry, existing *draft, path record.Path, before any) record.Entry {
	switch {
	case existing != nil:
		e.Was, e.Unverified = existing.Was, e.By == record.Webhook && existing.Unverified
	case !record.MayBeSecret(path, before):
		e.Was = record.WasSum(before)
	}
	return e
}

// trackObject tracks each field that either version or the node has.
func (s *stage) trackObject(before, after map[string]any, n *node, at place) *node {
	var next *node
	lostAddition := false
	visit := func(name string) {
		was, is, oldChild := before[name], after[name], n.field(name)
		child := s.track(was, is, oldChild, at.field(name))
		lostAddition = lostAddition || is == nil && was != nil && s.causesDrift() && oldChild.contains((*node).isAdded)
		if child == nil {
			return
		}
		if next == nil {
			next = &node{fields: map[string]*node{}}
		}
		next.fields[name] = child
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
	return next
}
