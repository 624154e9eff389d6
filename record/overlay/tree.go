// Package overlay undoes a record's changes in an object, and redoes them in
// another version of it. It works on JSON trees in which nil means absent, and
// never modifies its arguments, though results may share parts with them.
//
// The live object is the one in the cluster. The visible object is the live one
// with the changes undone, which is what Terraform gets to see. A field has
// drifted if it no longer has the value that its entry describes.
package overlay

import "github.com/hooktrail/hooktrail/record"

// node is a place in the live object with a finding at or below it.
type node struct {
	// change is what happened to this value as a whole.
	change *change
	fields map[string]*node
	// elements are keyed by their index in the live list.
	elements map[int]*node
	// removed are the elements that were taken out of this list.
	removed []*change
	// order is set if this list was reordered.
	order *change
	// childDrifted is true if a field or element that was added here has drifted.
	childDrifted bool
	// drifted is true if this is an added field that has drifted.
	drifted bool

	// pruned is true if Undo dropped this object, because nothing was left in it.
	pruned bool
	// visible is this list as Undo returned it.
	visible []visibleElement
}

// change is a finding that has not drifted, and what Undo did with it.
type change struct {
	record.Finding
	hidden bool
	// restored is the value that was shown in place of a changed or removed one.
	restored any
}

// visibleElement is an element of a list in the visible object.
type visibleElement struct {
	value any
	// index is its place in the live list, or [record.NoIndex] if it has none.
	index int
	// removal is set if Undo put the element back.
	removal *change
}

// treeOf arranges findings by their location in the live object.
func treeOf(findings []record.Finding) *node {
	root := &node{}
	for _, f := range findings {
		c, parent := &change{Finding: f}, len(f.Path)-1
		switch {
		case f.State == record.Differs:
			if f.Op == record.Added && len(f.Location) >= parent {
				root.at(f.Location[:parent]).childDrifted = true
				// A provider may leave keys out of an object's own metadata, so those only seem to be gone.
				if f.Path[0].Field != "metadata" && !f.Path.Last().IsElement() {
					root.at(f.Location).drifted = true
				}
			}
		case f.State == record.Unseen && (f.Op != record.Added || len(f.Location) < len(f.Path)):
		case f.Op == record.Reordered:
			root.at(f.Location).order = c
		case f.Op == record.Removed && f.Path.Last().IsElement():
			list := root.at(f.Location)
			list.removed = append(list.removed, c)
		default:
			root.at(f.Location).change = c
		}
	}
	return root
}

// at returns the node of a location, making it if need be.
func (n *node) at(location record.Location) *node {
	for _, position := range location {
		if n.fields == nil {
			n.fields, n.elements = map[string]*node{}, map[int]*node{}
		}
		next := n.fields[position.Field]
		if position.Index != record.NoIndex {
			next = n.elements[position.Index]
		}
		if next == nil {
			next = &node{}
		}
		if position.Index == record.NoIndex {
			n.fields[position.Field] = next
		} else {
			n.elements[position.Index] = next
		}
		n = next
	}
	return n
}

func (n *node) isAdded() bool { return n != nil && n.change != nil && n.change.Op == record.Added }

func (n *node) isList() bool { return len(n.elements) > 0 || len(n.removed) > 0 || n.order != nil }

// lostAddition reports whether an added field is missing from the object, alone or with its parents.
func (n *node) lostAddition(live map[string]any) bool {
	for name, child := range n.fields {
		if live[name] == nil && (child.drifted || child.lostAddition(nil)) {
			return true
		}
	}
	return false
}

func (n *node) hasRemoval() bool {
	for _, child := range n.fields {
		if child.hasRemoval() {
			return true
		}
	}
	return len(n.removed) > 0 || n.change != nil && n.change.Op == record.Removed
}

// configured returns the indexes of the added elements of live that desired has
// too. Elements with a key are matched by it. Others are counted, because a list
// may repeat an element. With + for an added one:
//
//	live [a, +a]   desired [a]      none, since desired's a is the first
//	live [a, +a]   desired [a, a]   index 1
func (n *node) configured(live, desired []any) map[int]bool {
	configured := map[int]bool{}
	if len(desired) == 0 {
		return configured
	}
	locator := record.NewLocator(desired)
	var surplus map[string]int
	for i, element := range live {
		if !n.elements[i].isAdded() {
			continue
		}
		if step := n.elements[i].change.Path.Last(); step.Key != record.ByContent {
			location, _ := locator.Locate(record.Path{step})
			configured[i] = len(location) > 0
			continue
		}
		if surplus == nil {
			surplus = n.surplus(live, desired)
		}
		if sum := record.LooseSum(element); surplus[sum] > 0 {
			surplus[sum]--
			configured[i] = true
		}
	}
	return configured
}

// surplus returns, by content sum, how often desired has an element, less how
// often live has it without its having been added.
func (n *node) surplus(live, desired []any) map[string]int {
	surplus := map[string]int{}
	for _, element := range desired {
		surplus[record.LooseSum(element)]++
	}
	for i, element := range live {
		if !n.elements[i].isAdded() {
			surplus[record.LooseSum(element)]--
		}
	}
	return surplus
}
