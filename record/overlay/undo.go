package overlay

import (
	"maps"
	"slices"

	"github.com/hooktrail/hooktrail/record"
)

// Options tell [Undo] what Terraform wants. Records hold no values, so whatever
// is restored comes from here.
type Options struct {
	// View is the one that the findings were checked with.
	View record.View
	// Intent is what Terraform sets. An addition that it has too is not hidden.
	Intent map[string]any
	// References are versions of the object as Terraform sent it. A change or
	// removal is hidden only if one of them has the value that it replaced.
	References []map[string]any
}

// Overlay is a live object with changes lifted off it.
type Overlay struct {
	// Visible is the object as it would be without the hidden changes.
	Visible map[string]any
	// Hidden are the findings that were taken back.
	Hidden []record.Finding

	live map[string]any
	root *mark
}

// Undo lifts the findings that still hold off the object that they were checked against.
func Undo(live map[string]any, findings []record.Finding, options Options) Overlay {
	references := make([]any, len(options.References))
	for i, reference := range options.References {
		references[i] = reference
	}
	u, root := undoer{view: options.View}, marksOf(findings)
	visible, _ := u.value(live, root, options.Intent, references).(map[string]any)
	return Overlay{Visible: visible, Hidden: u.hidden, live: live, root: root}
}

type undoer struct {
	view   record.View
	hidden []record.Finding
}

func (u *undoer) hide(c *change, restored any) any {
	c.hidden, c.restored = true, restored
	u.hidden = append(u.hidden, c.Finding)
	return restored
}

func (u *undoer) value(live any, m *mark, intent any, references []any) any {
	switch {
	case m == nil:
		return live
	case m.isAdded():
		if intent != nil {
			return live
		}
		return u.hide(m.change, nil)
	case m.change != nil:
		for _, reference := range references {
			if u.replaced(m.change, reference) {
				return u.hide(m.change, reference)
			}
		}
		return live
	}
	if _, isScalar := record.ScalarText(intent); isScalar {
		return live // A scalar in place of a container stands for a value that is not known yet.
	}
	if list, isList := live.([]any); isList || live == nil && m.isList() {
		return u.list(list, m, intent, references)
	}
	if object, isObject := live.(map[string]any); isObject || live == nil {
		return u.object(object, m, intent, references)
	}
	return live
}

// replaced takes the reference's word where the entry may not say what was there.
func (u *undoer) replaced(c *change, reference any) bool {
	return c.Replaced(reference, u.view) || c.Was == "" && reference != nil
}

func (u *undoer) object(live map[string]any, m *mark, intent any, references []any) any {
	result := make(map[string]any, len(live))
	maps.Copy(result, live)
	hiddenBefore := len(u.hidden)
	lostAddition := live != nil && m.lostAddition(live)
	for _, name := range slices.Sorted(maps.Keys(m.fields)) {
		if lostAddition && live[name] == nil && m.fields[name].hasRemoval() {
			continue // What is gone may have stood in for this, as valueFrom does for value.
		}
		nested := make([]any, len(references))
		for i, reference := range references {
			nested[i] = fieldOf(reference, name)
		}
		if result[name] = u.value(live[name], m.fields[name], fieldOf(intent, name), nested); result[name] == nil {
			delete(result, name)
		}
	}
	// An object that held nothing but injections came with them.
	if len(result) == 0 && (live == nil || intent == nil && !m.spoiled && len(u.hidden) > hiddenBefore) {
		m.pruned = true
		return nil
	}
	return result
}

func fieldOf(value any, name string) any {
	object, _ := value.(map[string]any)
	return object[name]
}
