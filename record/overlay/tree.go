package overlay

import "github.com/hooktrail/hooktrail/record"

// node is a place in the live object with a finding at or below it.
type node struct {
	// step leads here from the parent.
	step record.Step
	// finding is what happened to this value as a whole.
	finding *record.Finding
	fields  map[string]*node
	// elements are keyed by their index in the live list.
	elements map[int]*node
	// removed are the elements that were taken out of this list.
	removed []record.Finding
	// order is set if this list was reordered.
	order *record.Finding
	// wasAdded is true for a field that was added and no longer matches. hasLostElement is true for a list with such an element.
	wasAdded, hasLostElement bool
}

// treeOf arranges findings by their location in the live object.
func treeOf(findings []record.Finding) *node {
	root := &node{}
	for _, f := range findings {
		isElement, reachesParent := f.Path.Last().IsElement(), len(f.Location) >= len(f.Path)-1
		switch holds := f.State == record.Matches || f.State == record.Sealed; {
		case f.State == record.Unseen || !reachesParent:
		case !holds && f.Op == record.Added && isElement:
			root.at(f.Path, f.Location[:len(f.Path)-1]).hasLostElement = true
		case !holds && f.Op == record.Added:
			root.at(f.Path, f.Location).wasAdded = true
		case !holds || f.Unverified:
		case f.Op == record.Reordered:
			root.at(f.Path, f.Location).order = &f
		case f.Op == record.Removed && isElement:
			list := root.at(f.Path, f.Location)
			list.removed = append(list.removed, f)
		default:
			root.at(f.Path, f.Location).finding = &f
		}
	}
	return root
}

// at returns the node of a location, making it if need be.
func (n *node) at(path record.Path, location record.Location) *node {
	for i, position := range location {
		if n.fields == nil {
			n.fields, n.elements = map[string]*node{}, map[int]*node{}
		}
		if position.Index == record.NoIndex {
			n = childOf(n.fields, position.Field, path[i])
		} else {
			n = childOf(n.elements, position.Index, path[i])
		}
	}
	return n
}

func childOf[K comparable](children map[K]*node, key K, step record.Step) *node {
	if children[key] == nil {
		children[key] = &node{step: step}
	}
	return children[key]
}

func (n *node) isAdded() bool { return n.finding != nil && n.finding.Op == record.Added }

// lostAddition reports whether an added field is missing from the object, alone or with its parents.
func (n *node) lostAddition(live map[string]any) bool {
	for name, child := range n.fields {
		if live[name] == nil && (child.wasAdded || child.lostAddition(nil)) {
			return true
		}
	}
	return false
}
