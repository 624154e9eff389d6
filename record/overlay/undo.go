// Package overlay takes a record's changes out of an object. It works on JSON trees in which
// nil means absent, and never modifies its arguments, though results may share parts with them.
package overlay

import (
	"maps"
	"slices"

	"github.com/hooktrail/hooktrail/record"
)

// Options tell [Undo] what Terraform wants. Records hold no values, so every restored value comes from here.
type Options struct {
	// Intent is what Terraform sets. An addition that it has too is not hidden.
	Intent map[string]any
	// References are versions of the object as Terraform sent it. A change or
	// removal is hidden only if one of them has the value that it replaced.
	References []map[string]any
}

// Overlay is a live object with changes undone.
type Overlay struct {
	// Visible is the object as it would be without the hidden changes.
	Visible map[string]any
	// Hidden are the findings that were undone.
	Hidden []record.Finding
}

// Undo takes the findings that match out of the object that they were checked against. It leaves
// those that are marked as unverified. If admission added the label team and rewrote the image:
//
//	live        {labels: {app: web, team: a}, image: mirror/nginx}
//	reference   {labels: {app: web}, image: nginx}
//	Visible     {labels: {app: web}, image: nginx}
func Undo(live map[string]any, findings []record.Finding, options Options) Overlay {
	references := make([]any, len(options.References))
	for i, reference := range options.References {
		references[i] = reference
	}
	var u undoer
	visible, _ := u.value(live, treeOf(findings), options.Intent, references).(map[string]any)
	return Overlay{Visible: visible, Hidden: u.hidden}
}

type undoer struct{ hidden []record.Finding }

// value returns the visible form of live. Intent and references are the values that the objects in [Options] have in the same place.
func (u *undoer) value(live any, n *node, intent any, references []any) any {
	if n == nil {
		return live
	}
	if f := n.finding; f != nil && f.Op == record.Added && intent == nil {
		u.hidden = append(u.hidden, *f)
		return nil
	} else if f != nil && f.Op != record.Added {
		if i := slices.IndexFunc(references, f.Replaced); i >= 0 {
			u.hidden = append(u.hidden, *f)
			return references[i]
		}
	}
	if list, isList := live.([]any); isList || live == nil && len(n.removed) > 0 {
		return u.list(list, n, intent, references)
	}
	if object, isObject := live.(map[string]any); isObject || live == nil {
		return u.object(object, n, intent, references)
	}
	return live
}

func (u *undoer) object(live map[string]any, n *node, intent any, references []any) any {
	result := make(map[string]any, len(live))
	maps.Copy(result, live)
	lostAddition := live != nil && n.lostAddition(live)
	for _, name := range slices.Sorted(maps.Keys(n.fields)) {
		// A webhook may have swapped this field for the one that is now gone, such as
		// value for valueFrom. Restoring it would hide that the object has neither.
		if lostAddition && live[name] == nil {
			continue
		}
		nested := make([]any, len(references))
		for i, reference := range references {
			nested[i] = fieldOf(reference, name)
		}
		if result[name] = u.value(live[name], n.fields[name], fieldOf(intent, name), nested); result[name] == nil {
			delete(result, name)
		}
	}
	// An object that held only added fields was itself added, unless Terraform sets it.
	if len(result) == 0 && (live == nil || intent == nil && len(live) > 0) {
		return nil
	}
	return result
}

func fieldOf(value any, name string) any {
	object, _ := value.(map[string]any)
	return object[name]
}

// list drops the added elements, undoes the changes within the others, restores
// their order, and puts removed ones back. If admission added proxy and removed debug:
//
//	live        [proxy, app]
//	reference   [app, debug]
//	result      [app, debug]
func (u *undoer) list(live []any, n *node, intent any, references []any) any {
	inIntent, inReferences := record.NewLocator(intent), make([]*record.Locator, len(references))
	for i, reference := range references {
		inReferences[i] = record.NewLocator(reference)
	}
	restored := removedElements(n.removed, references)
	// If the removed element was somebody else's, an added one may be what a webhook has made of it.
	mayHideAdditions := len(restored) == len(n.removed)

	visible := []any{}
	for i, element := range live {
		child := n.elements[i]
		if child == nil {
			visible = append(visible, element)
			continue
		}
		_, wanted := inIntent.Locate(record.Path{child.step})
		if child.isAdded() {
			if mayHideAdditions && wanted == nil {
				u.hidden = append(u.hidden, *child.finding)
			} else {
				visible = append(visible, element)
			}
			continue
		}
		nested := make([]any, len(references))
		for r, reference := range references {
			// An element that goes by its content has had another name, and is looked for in the same position.
			list, _ := reference.([]any)
			if _, nested[r] = inReferences[r].Locate(record.Path{child.step}); nested[r] == nil && len(visible) < len(list) {
				nested[r] = list[len(visible)]
			}
		}
		if wanted == nil {
			wanted = map[string]any{} // The element stays, even if nothing is left in it.
		}
		visible = append(visible, u.value(element, child, wanted, nested))
	}
	if n.order != nil {
		visible = u.ordered(visible, *n.order, inReferences)
	}
	// A webhook may have swapped a removed element for an added one. If that is gone, restoring the other would hide it.
	if !n.hasLostElement {
		for _, r := range restored {
			visible, u.hidden = slices.Insert(visible, min(r.index, len(visible)), r.element), append(u.hidden, r.finding)
		}
	}
	if len(visible) == 0 && (live == nil || intent == nil && len(live) > 0) {
		return nil
	}
	return visible
}

// removal is a removed element as a reference has it.
type removal struct {
	finding record.Finding
	element any
	index   int
}

// removedElements returns, in its order, the removed elements that the best of the references has.
func removedElements(removed []record.Finding, references []any) []removal {
	var best []removal
	for _, reference := range references {
		list, _ := reference.([]any)
		locator, taken := record.NewLocator(list), map[int]bool{}
		var found []removal
		for _, f := range removed {
			index := record.NoIndex
			if location, element := locator.Locate(record.Path{f.Path.Last()}); f.Replaced(element) {
				index = location[0].Index
			} else if f.Was != "" {
				index = slices.IndexFunc(list, f.Replaced)
			}
			if index >= 0 && !taken[index] {
				found, taken[index] = append(found, removal{f, list[index], index}), true
			}
		}
		if len(found) > len(best) {
			best = found
		}
	}
	slices.SortFunc(best, func(a, b removal) int { return a.index - b.index })
	return best
}

// ordered returns the elements in a reference's order, if that is the order that admission changed.
func (u *undoer) ordered(list []any, order record.Finding, references []*record.Locator) []any {
	steps := record.Steps(order.Path.Last().Field, list)
	for _, reference := range references {
		byRank := map[int]any{}
		for i, step := range steps {
			if location, _ := reference.Locate(record.Path{step}); len(location) == 1 {
				byRank[location[0].Index] = list[i]
			}
		}
		var sorted []any
		for _, rank := range slices.Sorted(maps.Keys(byRank)) {
			sorted = append(sorted, byRank[rank])
		}
		if len(sorted) == len(list) && record.OrderSum(sorted) == order.Was {
			u.hidden = append(u.hidden, order)
			return sorted
		}
	}
	return list
}
