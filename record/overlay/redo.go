package overlay

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hooktrail/hooktrail/record"
)

// Keep selects hidden changes.
type Keep func(record.Finding) bool

// KeepAll selects every change.
func KeepAll(record.Finding) bool { return true }

// Redo lays the hidden changes that keep selects onto target, which is some
// version of Visible. Target wins wherever it sets a field, or no longer has
// the value that a change replaced.
func (o Overlay) Redo(target map[string]any, keep Keep) map[string]any {
	result, _ := keep.value("", target, o.live, o.root).(map[string]any)
	return result
}

func (keep Keep) selects(c *change) bool { return c != nil && c.hidden && keep(c.Finding) }

func (keep Keep) value(field string, target, live any, m *mark) any {
	switch {
	case m == nil:
		return target
	case m.change != nil:
		if keep.selects(m.change) && (target == nil) == (m.change.restored == nil) && record.Sum(target) == record.Sum(m.change.restored) {
			return live
		}
		return target
	case m.isList():
		wanted, isList := target.([]any)
		if !isList && target != nil {
			return target
		}
		has, _ := live.([]any)
		if result := keep.list(wanted, has, m); len(result) > 0 || target != nil && (live != nil || len(wanted) == 0) {
			return result
		}
		return nil
	}
	// What was injected into a probe, say, makes no sense once the probe is no longer configured.
	wanted, isObject := target.(map[string]any)
	if !isObject && (target != nil || !m.pruned && !slices.Contains(collections, field)) {
		return target
	}
	result := make(map[string]any, len(wanted))
	maps.Copy(result, wanted)
	for name, child := range m.fields {
		if result[name] = keep.value(name, wanted[name], fieldOf(live, name), child); result[name] == nil {
			delete(result, name)
		}
	}
	// An object that looks empty may hold injected blanks, which a typed resource sends all the same.
	if len(result) == 0 && (live == nil && len(wanted) > 0 || target == nil && (live == nil || !keep.addsTo(m))) {
		return nil
	}
	return result
}

// collections are objects whose fields do not depend on each other.
var collections = []string{
	"metadata", "labels", "annotations", "data", "binaryData", "nodeSelector", "parameters",
	"resources", "limits", "requests", "securityContext", "capabilities", "affinity",
}

func (keep Keep) addsTo(m *mark) bool {
	for _, child := range m.fields {
		if child.isAdded() && keep.selects(child.change) || keep.addsTo(child) {
			return true
		}
	}
	return false
}

func (keep Keep) list(target, live []any, m *mark) []any {
	seen := valuesOf(m.seen)
	var result []seenElement
	removalsKept := 0
	for n, origin := range record.Align(seen, target) {
		element := seenElement{value: target[n], index: record.NoIndex}
		if origin != record.NoIndex {
			was := m.seen[origin]
			if keep.selects(was.removal) && record.LooseSum(was.value) == record.LooseSum(element.value) {
				removalsKept++
				continue
			}
			if element.index = was.index; was.index != record.NoIndex {
				element.value = keep.value("", element.value, live[was.index], m.elements[was.index])
			}
		}
		result = append(result, element)
	}
	if keep.selects(m.order) && record.OrderSum(target) == record.OrderSum(seen) {
		slices.SortStableFunc(result, func(a, b seenElement) int { return cmp.Compare(a.index, b.index) })
	}
	if removalsKept < len(slices.DeleteFunc(slices.Clone(m.removed), func(c *change) bool { return !c.hidden })) {
		// An addition may be the rewrite of a removed element; sending both would duplicate it.
		return valuesOf(result)
	}
	return keep.withAdditions(result, live, m, m.claimed(live, valuesOf(result)))
}

// withAdditions puts each added element behind the one that it follows in live.
// Those that come last stay last, also behind elements that are new.
func (keep Keep) withAdditions(list []seenElement, live []any, m *mark, claimed map[int]bool) []any {
	present := make(map[int]bool, len(list))
	for _, element := range list {
		present[element.index] = true
	}
	behind := map[int][]any{}
	anchor := record.NoIndex
	var run []any
	for i, element := range live {
		switch {
		case present[i] || !m.elements[i].isAdded():
			if behind[anchor], run = append(behind[anchor], run...), nil; present[i] {
				anchor = i
			}
		case !claimed[i] && keep.selects(m.elements[i].change):
			run = append(run, element)
		}
	}
	result := append([]any{}, behind[record.NoIndex]...)
	for _, element := range list {
		result = append(result, element.value)
		if element.index != record.NoIndex {
			result = append(result, behind[element.index]...)
		}
	}
	return append(result, run...)
}
