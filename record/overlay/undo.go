package overlay

import (
	"cmp"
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

// Undo returns the live object as it would be without the findings that still
// hold, and which of them it hid.
func Undo(live map[string]any, findings []record.Finding, options Options) (map[string]any, []Hidden) {
	changes := make([]Hidden, len(findings))
	for i, f := range findings {
		changes[i].Finding = f
	}
	references := make([]any, len(options.References))
	for i, reference := range options.References {
		references[i] = reference
	}
	u := undoer{view: options.View}
	result, _ := u.value(live, marksOf(changes), options.Intent, references).(map[string]any)
	return result, u.hidden
}

type undoer struct {
	view   record.View
	hidden []Hidden
}

func (u *undoer) hide(change *Hidden, restored any) any {
	u.hidden = append(u.hidden, Hidden{Finding: change.Finding, Restored: restored})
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
	if list, isList := live.([]any); isList || live == nil && m.isList() {
		return u.list(list, m, intent, references)
	}
	if object, isObject := live.(map[string]any); isObject || live == nil {
		return u.object(object, m, intent, references)
	}
	return live
}

// replaced takes the reference's word where the entry may not say what was there.
func (u *undoer) replaced(change *Hidden, reference any) bool {
	return change.Replaced(reference, u.view) || change.Was == "" && reference != nil
}

func (u *undoer) object(live map[string]any, m *mark, intent any, references []any) any {
	result := make(map[string]any, len(live))
	maps.Copy(result, live)
	hiddenBefore := len(u.hidden)
	for _, name := range slices.Sorted(maps.Keys(m.fields)) {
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
		return nil
	}
	return result
}

func fieldOf(value any, name string) any {
	object, _ := value.(map[string]any)
	return object[name]
}

// aligned is another version of a list, with the index in it of each visible element.
type aligned struct {
	list    []any
	origins []int
}

func alignWith(other any, visible []any) aligned {
	list, _ := other.([]any)
	return aligned{list, record.Align(list, visible)}
}

func (a aligned) at(n int) any {
	if a.origins[n] == record.NoIndex {
		return nil
	}
	return a.list[a.origins[n]]
}

func (u *undoer) list(live []any, m *mark, intent any, references []any) any {
	wanted, _ := intent.([]any)
	claimed := m.claimed(live, wanted)
	var shown []int
	for i := range live {
		if m.elements[i].isAdded() && !claimed[i] {
			u.hide(m.elements[i].change, nil)
		} else {
			shown = append(shown, i)
		}
	}
	if m.order != nil {
		shown = u.order(live, shown, m, references)
	}

	visible := pick(live, shown)
	inIntent := alignWith(intent, visible)
	inReferences := make([]aligned, len(references))
	for r, reference := range references {
		inReferences[r] = alignWith(reference, visible)
	}
	for n, i := range shown {
		if m.elements[i] == nil || claimed[i] {
			continue
		}
		nested := make([]any, len(references))
		for r := range references {
			nested[r] = inReferences[r].at(n)
		}
		if visible[n] = u.value(live[i], m.elements[i], inIntent.at(n), nested); visible[n] == nil {
			visible[n] = map[string]any{}
		}
	}
	// An addition that is gone may have stood in for a removed element, whose absence is then drift.
	if len(m.removed) > 0 && !m.spoiled {
		visible = u.reinsert(visible, m.removed, inReferences)
	}
	if len(visible) == 0 && intent == nil && (live == nil || len(live) > 0) {
		return nil
	}
	return visible
}

// order returns shown in a reference's order, if that is the one that was submitted.
func (u *undoer) order(live []any, shown []int, m *mark, references []any) []int {
	for _, reference := range references {
		origins := alignWith(reference, pick(live, shown)).origins
		if slices.Contains(origins, record.NoIndex) {
			continue
		}
		rank := make(map[int]int, len(shown))
		for n, i := range shown {
			rank[i] = origins[n]
		}
		sorted := slices.SortedFunc(slices.Values(shown), func(a, b int) int { return cmp.Compare(rank[a], rank[b]) })
		own := slices.DeleteFunc(slices.Clone(sorted), func(i int) bool { return m.elements[i].isAdded() })
		if record.OrderSum(pick(live, own)) == m.order.Was {
			u.hide(m.order, nil)
			return sorted
		}
	}
	return shown
}

// reinsert puts removed elements back from the first reference that has any,
// each behind the element that it follows there.
func (u *undoer) reinsert(visible []any, removed []*Hidden, references []aligned) []any {
	for _, reference := range references {
		restored, pending := map[int]bool{}, slices.Clone(removed)
		for _, i := range record.Unpaired(reference.origins, len(reference.list)) {
			if n := slices.IndexFunc(pending, func(r *Hidden) bool { return r.Replaced(reference.list[i], u.view) }); n >= 0 {
				u.hide(pending[n], reference.list[i])
				restored[i], pending = true, slices.Delete(pending, n, n+1)
			}
		}
		if len(restored) == 0 {
			continue
		}
		var result []any
		restoreFrom := func(i int) {
			for ; i < len(reference.list) && restored[i]; i++ {
				result = append(result, reference.list[i])
			}
		}
		restoreFrom(0)
		for n, element := range visible {
			result = append(result, element)
			if origin := reference.origins[n]; origin != record.NoIndex {
				restoreFrom(origin + 1)
			}
		}
		return result
	}
	return visible
}
