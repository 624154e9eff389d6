package recorder

import (
	"maps"
	"slices"

	"github.com/hooktrail/hooktrail/record"
)

// node is a place in an object with an entry or drift at or below it. A nil *node has neither.
type node struct {
	// entry is the change to this value as a whole. Its path and digest are filled in at the end.
	entry *draft
	// drift is set instead where somebody other than Terraform changed the value in this write.
	drift  *drift
	fields map[string]*node
	listNode
}

// listNode is the part of a node that only lists have.
type listNode struct {
	// elements are keyed by their index.
	elements map[int]*node
	// removed are elements that the list no longer has.
	removed    []*draft
	order      *draft
	orderDrift *orderDrift
}

// draft is an entry that may still lack its path and digest.
type draft struct {
	record.Entry
	// step is the last step of the path to a removed element.
	step record.Step
	// isNew is true if this write made the change.
	isNew bool
	// isBound is true for an element of a list without keys if it is known to belong where it stands. Otherwise
	// its entry keeps the digest of the list that it was added to, and hides nothing unless the list is that again.
	isBound bool
}

// drift is a value that drifted in this write. What webhooks then make of it is not
// recorded: a person's image is still theirs with a registry put before it. If a
// webhook restores the former value, its former node applies again.
type drift struct {
	value  any
	former *node
}

// orderDrift is [drift] for the order of a list. sum digests the former order.
type orderDrift struct {
	sum   string
	order *draft
}

func (n *node) field(name string) *node {
	if n == nil {
		return nil
	}
	return n.fields[name]
}

func (n *node) list() listNode {
	if n == nil {
		return listNode{}
	}
	return n.listNode
}

func (n *node) isAdded() bool { return n != nil && n.entry != nil && n.entry.Op == record.Added }

// contains reports whether test is true at or below this place.
func (n *node) contains(test func(*node) bool) bool {
	below := func(child *node) bool { return child.contains(test) }
	return n != nil && (test(n) || slices.ContainsFunc(slices.Collect(maps.Values(n.fields)), below) ||
		slices.ContainsFunc(slices.Collect(maps.Values(n.elements)), below))
}

// appendEntries appends the entries at and below this place.
func (n *node) appendEntries(entries []record.Entry) []record.Entry {
	if n == nil {
		return entries
	}
	for _, d := range append([]*draft{n.entry, n.order}, n.removed...) {
		if d != nil {
			entries = append(entries, d.Entry)
		}
	}
	for _, child := range n.fields {
		entries = child.appendEntries(entries)
	}
	for _, child := range n.elements {
		entries = child.appendEntries(entries)
	}
	return entries
}

// dropRemovals drops the removals in a list or object that has lost an added
// field or element, because a webhook may have swapped the one for the other:
//
//	Terraform sent    {name: A, value: x}
//	admitted          {name: A, valueFrom: ...}   removed value, added valueFrom
//	a person leaves   {name: A}
//
// If the removal stayed, a reader would put value back and see no drift.
func (n *node) dropRemovals(container any) {
	if n == nil {
		return
	}
	object, _ := container.(map[string]any)
	n.removed = nil
	maps.DeleteFunc(n.fields, func(name string, child *node) bool {
		return object[name] == nil && child.drift == nil && child.contains(hasRemoval)
	})
}

func hasRemoval(n *node) bool {
	return len(n.removed) > 0 || n.entry != nil && n.entry.Op == record.Removed
}

// at returns the node of a location, making it if need be.
func (n *node) at(location record.Location) *node {
	for _, position := range location {
		if position.Index == record.NoIndex {
			n = ensure(&n.fields, position.Field)
		} else {
			n = ensure(&n.elements, position.Index)
		}
	}
	return n
}

func ensure[K comparable](children *map[K]*node, key K) *node {
	if *children == nil {
		*children = map[K]*node{}
	}
	if (*children)[key] == nil {
		(*children)[key] = &node{}
	}
	return (*children)[key]
}

// treeOf arranges the entries that still describe the old object. The fields of
// the outdated ones were changed by an earlier write, which left the record as it was.
func treeOf(entries []record.Entry, old map[string]any, overwritten func(record.Entry) bool) (root *node, outdated []record.Entry) {
	root = &node{}
	locator := record.NewLocator(old)
	var lost []record.Path
	for _, f := range (record.Record{Entries: entries}).Check(old, nil) {
		valid := f.State == record.Matches || f.State == record.ListChanged || f.State == record.Sealed && !overwritten(f.Entry)
		last, d := f.Path.Last(), &draft{Entry: f.Entry, isBound: f.State == record.Matches}
		switch {
		case !valid:
			outdated = append(outdated, f.Entry)
			if _, value := locator.Locate(f.Path); f.Op == record.Added && (value == nil || last.IsElement()) {
				lost = append(lost, f.Path)
			}
		case f.Op == record.Reordered:
			root.at(f.Location).order = d
		case f.Op == record.Removed && last.IsElement():
			list := root.at(f.Location)
			d.step, list.removed = last, append(list.removed, d)
		default:
			root.at(f.Location).entry = d
		}
	}
	for _, path := range lost {
		// Up to the nearest container that is still there.
		for length := len(path) - 1; length > 0; length-- {
			location, container := locator.Locate(path[:length])
			if root.at(location).dropRemovals(container); container != nil {
				break
			}
		}
	}
	return root, outdated
}
