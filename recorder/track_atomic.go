package recorder

import (
	"maps"
	"slices"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

// trackAtomicList handles a list without keys. Nothing says that one of its elements is a version of another, so only two
// things can be recorded: whole elements that were added, and that the list as a whole was changed. With + for an entry:
//
//	[a, b] to [a, b, x]       [a, b, +x]
//	[a, +x] to [a, y]         [a, +y]
//	[a, b] to [a, c]          +[a, c]
func (s *stage) trackAtomicList(before, after []any, n *node, at place) *node {
	if n == nil {
		n = &node{}
	}
	if t, isTerraforms := s.author.(terraform); jsondiff.Equal(before, after) || isTerraforms && t.lossy && isRoundTrip(at.path.Last().Field, before, after) {
		return n
	}
	if n.drift != nil && jsondiff.Equal(after, n.drift.value) {
		return n.drift.former
	}
	origins := jsondiff.Align(at.schema, before, after)
	next := &node{entry: n.entry, drift: n.drift, listNode: listNode{elements: map[int]*node{}}}
	for i, origin := range origins {
		if origin != record.NoIndex && !jsondiff.Equal(before[origin], after[i]) {
			origins[i] = record.NoIndex
		} else if child := n.elements[origin]; child.isAdded() {
			next.elements[i] = child
		}
	}
	gone := jsondiff.Unpaired(origins, len(before))
	e, isRecorded := s.attributeList(before, after, origins, n, at)
	switch changesOwn := jsondiff.IsReordered(origins) || slices.ContainsFunc(gone, func(i int) bool { return !n.elements[i].isAdded() }); {
	case !isRecorded && s.causesDrift():
		if n.entry != nil {
			s.edited = append(s.edited, n.entry.Entry)
		}
		for _, i := range gone {
			s.edited = n.elements[i].appendEntries(s.edited)
		}
		next.entry, next.drift = nil, &drift{value: before, former: n}
		return next.withElementsBound(false)
	case !isRecorded:
		// Terraform says what the list is to be, and so vouches for the places of the injections that it sends.
		_, isTerraforms := s.author.(terraform)
		next.entry = nil
		return next.withElementsBound(isTerraforms)
	case changesOwn && n.drift != nil:
		return next.withElementsBound(false) // What a webhook makes of a person's list is still theirs.
	case changesOwn || n.entry != nil && e.By == record.Webhook:
		return rewritten(next, e, n.own(before), after, at)
	}
	for i, origin := range origins {
		if e.Op = record.Added; origin == record.NoIndex {
			next.elements[i] = &node{entry: &draft{Entry: e, isNew: true, isBound: true}}
		}
	}
	return next
}

// attributeList reports whether all of a change to a list without keys is recorded, and returns an entry that says by whom.
func (s *stage) attributeList(before, after []any, origins []int, n *node, at place) (e record.Entry, isRecorded bool) {
	all := func(changes []change) bool {
		for _, c := range changes {
			if e, isRecorded = s.attribute(c); !isRecorded {
				return false
			}
		}
		return len(changes) > 0
	}
	within := func(step record.Step, rest ...record.Step) record.Path {
		return slices.Concat(at.path, record.Path{step}, rest)
	}
	oldSteps, steps := record.Steps(at.path.Last().Field, before), record.Steps(at.path.Last().Field, after)
	var elements, fields []change
	for _, i := range jsondiff.Unpaired(origins, len(before)) {
		c := change{path: within(oldSteps[i]), before: before[i]}
		if n.elements[i].isAdded() {
			c.existing = n.elements[i].entry
		}
		elements = append(elements, c)
	}
	for i, origin := range origins {
		if origin == record.NoIndex {
			elements = append(elements, change{path: within(steps[i]), after: after[i]})
		}
	}
	if jsondiff.IsReordered(origins) {
		elements = append(elements, change{path: at.path, before: before, after: after})
	}
	if all(elements) || len(before) != len(after) || !s.causesDrift() {
		return e, isRecorded
	}
	// A rule may name fields within the elements. It covers the change if the list differs in nothing else.
	for i := range after {
		was, is, areObjects := jsondiff.Containers[map[string]any](before[i], after[i])
		if !areObjects {
			return e, false
		}
		for _, c := range jsondiff.Diff(at.schema.Element(), was, is).Changes {
			fields = append(fields, change{path: within(steps[i], c.Path...), before: c.Before, after: c.After})
		}
	}
	isRecorded = all(fields)
	return e, isRecorded
}

// own returns a list without the elements whose entries hold.
func (n *node) own(list []any) []any {
	var own []any
	for i, element := range list {
		if child := n.elements[i]; !child.isAdded() || !child.entry.isBound {
			own = append(own, element)
		}
	}
	return own
}

// rewritten gives a list one entry for all that has happened to it. Only the elements of controllers keep their own.
func rewritten(n *node, e record.Entry, own, after []any, at place) *node {
	maps.DeleteFunc(n.elements, func(_ int, child *node) bool { return child.entry.By != record.Controller })
	e = withEarlierValue(e, n.entry, at.path, own)
	rest := n.withoutControllers(after)
	if e.Op, n.entry = record.Changed, nil; rest == nil {
		e.Op = record.Removed
	}
	if record.WasSum(rest) != e.Was {
		n.entry = &draft{Entry: e, isNew: true}
	}
	return n
}

// withElementsBound returns the list's node with each entry bound to the list as it is now, or left bound to what it was.
func (n *node) withElementsBound(isBound bool) *node {
	for i, child := range n.elements {
		entry := *child.entry
		entry.isBound = isBound || entry.By == record.Controller
		n.elements[i] = &node{entry: &entry}
	}
	return n
}

// withoutControllers returns a list without the elements that controllers have added, or nil if that leaves none.
func (n *node) withoutControllers(list []any) any {
	var rest []any
	for i, element := range list {
		if child := n.elements[i]; !child.isAdded() || child.entry.By != record.Controller {
			rest = append(rest, element)
		}
	}
	if rest == nil {
		return nil
	}
	return rest
}
