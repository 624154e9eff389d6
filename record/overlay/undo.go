package overlay

import (
	"maps"
	"slices"

	"github.com/hooktrail/hooktrail/record"
)

// Options tell [Undo] what Terraform wants. Records hold no values, so every
// restored value comes from here.
type Options struct {
	// View is the schema that was given to [record.Record.Check].
	View record.View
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

	live map[string]any
	root *node
}

// Undo takes the findings that have not drifted out of the object that they were
// checked against. If admission added the label team and rewrote the image:
//
//	live        {labels: {app: web, team: a}, image: mirror/nginx}
//	reference   {labels: {app: web}, image: nginx}
//	Visible     {labels: {app: web}, image: nginx}
func Undo(live map[string]any, findings []record.Finding, options Options) Overlay {
	references := make([]any, len(options.References))
	for i, reference := range options.References {
		references[i] = reference
	}
	u, root := undoer{inSchema: options.View}, treeOf(findings)
	visible, _ := u.value(live, root, options.Intent, references).(map[string]any)
	return Overlay{Visible: visible, Hidden: u.hidden, live: live, root: root}
}

type undoer struct {
	inSchema record.View
	hidden   []record.Finding
}

// hide notes that a change is undone, and returns the value to show in its place.
func (u *undoer) hide(c *change, restored any) any {
	c.hidden, c.restored = true, restored
	u.hidden = append(u.hidden, c.Finding)
	return restored
}

// value returns the visible form of live. intent and references are the values
// that the objects in [Options] have at the same place.
func (u *undoer) value(live any, n *node, intent any, references []any) any {
	switch {
	case n == nil:
		return live
	case n.isAdded():
		if intent != nil {
			return live
		}
		return u.hide(n.change, nil)
	case n.change != nil:
		for _, reference := range references {
			if u.replaced(n.change, reference) {
				return u.hide(n.change, reference)
			}
		}
		return live
	}
	if _, isScalar := record.ScalarText(intent); isScalar {
		return live // A scalar in place of a container stands for a value that is not known yet.
	}
	if list, isList := live.([]any); isList || live == nil && n.isList() {
		return u.list(list, n, intent, references)
	}
	if object, isObject := live.(map[string]any); isObject || live == nil {
		return u.object(object, n, intent, references)
	}
	return live
}

// replaced reports whether reference is the value that a change replaced. A Secret's
// entry has no digest of that value, so there any reference counts.
func (u *undoer) replaced(c *change, reference any) bool {
	return c.Replaced(reference, u.inSchema) || c.Was == "" && reference != nil
}

func (u *undoer) object(live map[string]any, n *node, intent any, references []any) any {
	result := make(map[string]any, len(live))
	maps.Copy(result, live)
	hiddenBefore := len(u.hidden)
	lostAddition := live != nil && n.lostAddition(live)
	for _, name := range slices.Sorted(maps.Keys(n.fields)) {
		if lostAddition && live[name] == nil && n.fields[name].hasRemoval() {
			// A webhook may have swapped this field for the one that is now gone, such as
			// value for valueFrom. Restoring it would hide that the object has neither.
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
	if len(result) == 0 && (live == nil || intent == nil && !n.childDrifted && len(u.hidden) > hiddenBefore) {
		n.pruned = true
		return nil
	}
	return result
}

func fieldOf(value any, name string) any {
	object, _ := value.(map[string]any)
	return object[name]
}
