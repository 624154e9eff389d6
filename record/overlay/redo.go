package overlay

import (
	"maps"
	"slices"

	"github.com/hooktrail/hooktrail/record"
)

// Redo returns target with those hidden changes of the live object that keep
// accepts. Target wins wherever it sets a field or no longer has the value that
// a change replaced.
func Redo(target, live map[string]any, hidden []Hidden, keep func(Hidden) bool) map[string]any {
	result, _ := redoer{keep}.value("", target, live, marksOf(hidden)).(map[string]any)
	return result
}

type redoer struct{ keep func(Hidden) bool }

func (r redoer) value(field string, target, live any, m *mark) any {
	switch {
	case m == nil:
		return target
	case m.change != nil:
		if r.keep(*m.change) && (target == nil) == (m.change.Restored == nil) &&
			record.Sum(target) == record.Sum(m.change.Restored) {
			return live
		}
		return target
	case m.isList():
		wanted, isList := target.([]any)
		if !isList && target != nil {
			return target
		}
		has, _ := live.([]any)
		if result := r.list(wanted, has, m); len(result) > 0 || len(wanted) == 0 && target != nil {
			return result
		}
		return nil
	}
	wanted, isObject := target.(map[string]any)
	if !isObject && (target != nil || !standsAlone(field, live, m)) {
		return target
	}
	result := make(map[string]any, len(wanted))
	maps.Copy(result, wanted)
	for name, child := range m.fields {
		if result[name] = r.value(name, wanted[name], fieldOf(live, name), child); result[name] == nil {
			delete(result, name)
		}
	}
	// An object that looks empty may hold injected blanks, which a typed resource sends all the same.
	if len(result) == 0 && (live == nil || target == nil && !r.keepsAny(m)) {
		return nil
	}
	return result
}

func (r redoer) keepsAny(m *mark) bool {
	for _, child := range m.fields {
		if child.isAdded() && r.keep(*child.change) || r.keepsAny(child) {
			return true
		}
	}
	return false
}

// collections are objects whose fields do not depend on each other.
var collections = []string{
	"metadata", "labels", "annotations", "data", "binaryData", "nodeSelector", "parameters",
	"resources", "limits", "requests", "securityContext", "capabilities", "affinity",
}

// standsAlone reports whether what was injected into an object makes sense
// without the rest of it. A header injected into a probe that is no longer
// configured does not.
func standsAlone(field string, live any, m *mark) bool {
	return slices.Contains(collections, field) || new(undoer).value(live, m, nil, nil) == nil
}

func (r redoer) list(target, live []any, m *mark) []any {
	var own []int
	for i := range live {
		if !m.elements[i].isAdded() {
			own = append(own, i)
		}
	}
	// Rewrites within elements are taken back first, so that they pair with the target's.
	asSent := pick(live, own)
	for n, i := range own {
		asSent[n] = restored(live[i], m.elements[i])
	}
	origins := record.Align(asSent, target)

	var result []any
	var sources []int // For each element of result, its index in live.
	pending := slices.Clone(m.removed)
	for n, element := range target {
		if origins[n] != record.NoIndex {
			i := own[origins[n]]
			result, sources = append(result, r.value("", element, live[i], m.elements[i])), append(sources, i)
			continue
		}
		sum := record.LooseSum(element)
		gone := slices.IndexFunc(pending, func(h *Hidden) bool { return r.keep(*h) && record.LooseSum(h.Restored) == sum })
		if gone >= 0 {
			pending = slices.Delete(pending, gone, gone+1)
			continue
		}
		result, sources = append(result, element), append(sources, record.NoIndex)
	}
	if m.order != nil && r.keep(*m.order) && record.OrderSum(result) == m.order.Was {
		result, sources = inLiveOrder(result, sources, len(live))
	}
	if len(pending) > 0 {
		// An addition may be the rewrite of a removed element; sending both would duplicate it.
		return result
	}
	return r.withAdditions(result, sources, live, m, m.claimed(live, target))
}

// restored returns a live value with its hidden changes taken back.
func restored(live any, m *mark) any {
	switch v := live.(type) {
	case map[string]any:
		if m == nil || m.change != nil {
			break
		}
		object := maps.Clone(v)
		for name, child := range m.fields {
			object[name] = restored(v[name], child)
		}
		return object
	case []any:
		if m == nil || m.change != nil {
			break
		}
		var list []any
		for i, element := range v {
			if !m.elements[i].isAdded() {
				list = append(list, restored(element, m.elements[i]))
			}
		}
		return list
	}
	if m != nil && m.change != nil {
		return m.change.Restored
	}
	return live
}

func inLiveOrder(list []any, sources []int, liveLength int) ([]any, []int) {
	if slices.Contains(sources, record.NoIndex) {
		return list, sources
	}
	byLiveIndex := make([]any, liveLength)
	for n, i := range sources {
		byLiveIndex[i] = list[n]
	}
	sorted := slices.Sorted(slices.Values(sources))
	return pick(byLiveIndex, sorted), sorted
}

// withAdditions puts each added element behind the one that it follows in live.
// Those that come last stay last, also behind elements that are new.
func (r redoer) withAdditions(list []any, sources []int, live []any, m *mark, claimed map[int]bool) []any {
	present := make(map[int]bool, len(sources))
	for _, i := range sources {
		present[i] = true
	}
	behind := map[int][]any{}
	anchor := record.NoIndex
	var run []any
	for i, element := range live {
		switch {
		case present[i]:
			behind[anchor], anchor, run = run, i, nil
		case m.elements[i].isAdded() && !claimed[i] && r.keep(*m.elements[i].change):
			run = append(run, element)
		}
	}
	result := behind[record.NoIndex]
	for n, element := range list {
		result = append(result, element)
		if sources[n] != record.NoIndex {
			result = append(result, behind[sources[n]]...)
		}
	}
	return append(result, run...)
}
