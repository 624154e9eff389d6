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

// Redo makes the hidden changes that keep selects in target, which is Visible
// after some edit. It skips an added field that target sets, and a change or
// removal whose old value target no longer has. If admission added the label team
// and rewrote the image nginx:1:
//
//	live     {labels: {team: a}, image: mirror/nginx:1}
//	target   {image: nginx:2}
//	result   {labels: {team: a}, image: nginx:2}
func (o Overlay) Redo(target map[string]any, keep Keep) map[string]any {
	result, _ := keep.value("", target, o.live, o.root).(map[string]any)
	return result
}

func (keep Keep) selects(c *change) bool { return c != nil && c.hidden && keep(c.Finding) }

// value returns target, the value of the named field, with the changes at and below n redone.
func (keep Keep) value(field string, target, live any, n *node) any {
	switch {
	case n == nil:
		return target
	case n.change != nil:
		if keep.selects(n.change) && (target == nil) == (n.change.restored == nil) && record.Sum(target) == record.Sum(n.change.restored) {
			return live
		}
		return target
	case n.isList():
		desired, isList := target.([]any)
		if !isList && target != nil {
			return target
		}
		liveList, _ := live.([]any)
		if result := keep.list(desired, liveList, n); len(result) > 0 || target != nil && (live != nil || len(desired) == 0) {
			return result
		}
		return nil
	}
	// If target has dropped an object, such as a probe, the fields that were added to it go too.
	desired, isObject := target.(map[string]any)
	if !isObject && (target != nil || !n.pruned && !slices.Contains(standalone, field)) {
		return target
	}
	result := make(map[string]any, len(desired))
	maps.Copy(result, desired)
	for name, child := range n.fields {
		if result[name] = keep.value(name, desired[name], fieldOf(live, name), child); result[name] == nil {
			delete(result, name)
		}
	}
	// An empty result counts as absent, unless the additions to it are values such as
	// false, which a typed resource does not show but does send.
	if len(result) == 0 && (live == nil && len(desired) > 0 || target == nil && (live == nil || !keep.addsBelow(n))) {
		return nil
	}
	return result
}

// standalone names the objects whose fields make sense each by itself, so that
// an added one is kept even if target lacks the object.
var standalone = []string{
	"metadata", "labels", "annotations", "data", "binaryData", "nodeSelector", "parameters",
	"resources", "limits", "requests", "securityContext", "capabilities", "affinity",
}

// addsBelow reports whether a selected change adds a field below n.
func (keep Keep) addsBelow(n *node) bool {
	for _, child := range n.fields {
		if child.isAdded() && keep.selects(child.change) || keep.addsBelow(child) {
			return true
		}
	}
	return false
}

// list redoes the removals, the changes within elements, the order and the additions.
func (keep Keep) list(target, live []any, n *node) []any {
	visible := valuesOf(n.visible)
	var result []visibleElement
	removalsKept := 0
	for pos, origin := range record.Align(visible, target) {
		element := visibleElement{value: target[pos], index: record.NoIndex}
		if origin != record.NoIndex {
			was := n.visible[origin]
			if keep.selects(was.removal) && record.LooseSum(was.value) == record.LooseSum(element.value) {
				removalsKept++
				continue
			}
			if element.index = was.index; was.index != record.NoIndex {
				element.value = keep.value("", element.value, live[was.index], n.elements[was.index])
			}
		}
		result = append(result, element)
	}
	if keep.selects(n.order) && record.OrderSum(target) == record.OrderSum(visible) {
		slices.SortStableFunc(result, func(a, b visibleElement) int { return cmp.Compare(a.index, b.index) })
	}
	if removalsKept < len(slices.DeleteFunc(slices.Clone(n.removed), func(c *change) bool { return !c.hidden })) {
		// An addition may be the rewrite of a removed element; sending both would duplicate it.
		return valuesOf(result)
	}
	return keep.withAdditions(result, live, n, n.configured(live, valuesOf(result)))
}

// withAdditions puts each added element behind the one that it follows in live.
// Those that come last stay last, also behind new elements. With + for an added one:
//
//	live     [a, +x, b, +y]
//	list     [a, b, c]
//	result   [a, x, b, c, y]
func (keep Keep) withAdditions(list []visibleElement, live []any, n *node, configured map[int]bool) []any {
	present := make(map[int]bool, len(list))
	for _, element := range list {
		present[element.index] = true
	}
	behind := map[int][]any{}
	anchor := record.NoIndex
	var pending []any
	for i, element := range live {
		switch {
		case present[i] || !n.elements[i].isAdded():
			if behind[anchor], pending = append(behind[anchor], pending...), nil; present[i] {
				anchor = i
			}
		case !configured[i] && keep.selects(n.elements[i].change):
			pending = append(pending, element)
		}
	}
	result := append([]any{}, behind[record.NoIndex]...)
	for _, element := range list {
		result = append(result, element.value)
		if element.index != record.NoIndex {
			result = append(result, behind[element.index]...)
		}
	}
	return append(result, pending...)
}
