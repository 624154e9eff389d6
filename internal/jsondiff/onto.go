package jsondiff

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hooktrail/hooktrail/record"
)

// Fit says how a change relates to a target, which is another version of the delta's earlier tree.
type Fit int

const (
	// Fits means that the target is as the earlier tree was in that place.
	Fits Fit = iota
	// Orphaned is an addition to an object or list that the target no longer has.
	Orphaned
	// InEdited is a change within an element that has no key and that the target has
	// edited, so that it may be another element by now.
	InEdited
	// Overridden means that the target has a value of its own there.
	Overridden
	// Void means that what the change rewrote or removed is not in the target.
	Void
)

// Site is where a change would go in a target.
type Site struct {
	Fit Fit
	// Slot is the one that a delta from the target has for a change in that place.
	Slot Slot
}

// Action is what to do with one change.
type Action int

const (
	// Skip leaves the target as it is.
	Skip Action = iota
	// Lay makes the change, unless it is [Overridden] or [Void].
	Lay
	// Clear takes out the value that overrides an addition.
	Clear
)

// Onto makes the changes that choose selects in a copy of target. It does not
// ask about changes within an element that the target no longer has.
//
//	before  [app:1]
//	after   [proxy, app:1]
//	target  [app:2, cache]
//	result  [proxy, app:2, cache]
func (d Delta) Onto(target map[string]any, choose func(*Change, Site) Action) map[string]any {
	result, _ := chooser(choose).value(d.root, target, Site{}).(map[string]any)
	return result
}

// Sites returns where each change would go in target. One within an element that is gone is [Void], and has no slot.
func (d Delta) Sites(target map[string]any) map[*Change]Site {
	sites := make(map[*Change]Site, len(d.Changes))
	for _, c := range d.Changes {
		sites[c] = Site{Fit: Void}
	}
	d.Onto(target, func(c *Change, site Site) Action {
		sites[c] = site
		if c.Op == record.Removed {
			return Lay // Or else what stands in for a removed element would be void.
		}
		return Skip
	})
	return sites
}

// LayAll selects every change.
func LayAll(*Change, Site) Action { return Lay }

type chooser func(*Change, Site) Action

func (s Site) atLeast(fit Fit) Site { return Site{max(s.Fit, fit), s.Slot} }

// lays asks about a change, and reports whether it is to be made.
func (choose chooser) lays(c *Change, at Site) bool {
	return choose(c, at) == Lay && at.Fit < Overridden
}

func (choose chooser) value(n *node, target any, at Site) any {
	switch {
	case n == nil:
		return target
	case n.change != nil:
		return choose.leaf(n.change, target, at)
	case target == nil && n.before != nil:
		at = at.atLeast(Orphaned)
	}
	object, isObject := target.(map[string]any)
	list, isList := target.([]any)
	if target != nil && (n.list == nil && !isObject || n.list != nil && !isList) {
		at = at.atLeast(Overridden)
	}
	var result any
	var length int
	if n.list != nil {
		laid := choose.list(n, list, at)
		result, length = laid, len(laid)
	} else {
		laid := choose.object(n, object, at)
		result, length = laid, len(laid)
	}
	switch {
	case at.Fit >= Overridden, length == 0 && len(object)+len(list) == 0:
		return target
	case length == 0 && (n.before == nil || n.after == nil):
		return nil // The container came, or went, with its contents.
	}
	return result
}

func (choose chooser) leaf(c *Change, target any, at Site) any {
	switch {
	case Alike(target, c.Before):
	case target == nil:
		at = at.atLeast(Void)
	default:
		at = at.atLeast(Overridden)
	}
	switch action := choose(c, at); {
	case action == Lay && at.Fit < Overridden:
		return c.After
	case action == Clear && c.Op == record.Added:
		return nil
	}
	return target
}

func (choose chooser) object(n *node, target map[string]any, at Site) map[string]any {
	result := make(map[string]any, len(target))
	maps.Copy(result, target)
	for _, name := range slices.Sorted(maps.Keys(n.fields)) {
		if result[name] = choose.value(n.fields[name], target[name], Site{at.Fit, at.Slot.field(name)}); result[name] == nil {
			delete(result, name)
		}
	}
	return result
}

// element is one of the target's. Its rank is its index in the later list, if it is there.
type element struct {
	value any
	rank  int
}

// isGap reports whether the element only marks where one was taken out.
func (e element) isGap() bool { return e.value == nil && e.rank == record.NoIndex }

func (choose chooser) list(n *node, target []any, at Site) []any {
	l := n.list
	before, _ := n.before.([]any)
	after, _ := n.after.([]any)
	origins := Align(l.field, before, target)
	ranks := map[int]int{}
	for rank, origin := range l.origins {
		ranks[origin] = rank
	}

	var elements []element
	// gaps holds, for each removal that is made, where in elements it has left a gap.
	gaps := map[*Change]int{}
	// newcomers are the target's own new elements, by the slot that they would have as additions.
	newcomers, slots := map[Slot]int{}, identitySlots{list: at.Slot, field: l.field}
	for i, origin := range origins {
		within := Site{at.Fit, at.Slot.element(i)}
		switch removal := l.removed[origin]; {
		case origin == record.NoIndex:
			newcomers[slots.next(target[i])] = len(elements)
			elements = append(elements, element{target[i], record.NoIndex})
		case removal != nil:
			if !Covers(before[origin], target[i]) || dropsVersionOf(origin, before, origins) {
				within = within.atLeast(Overridden)
			}
			value := target[i]
			if choose.lays(removal, within) {
				gaps[removal], value = len(elements), nil
			}
			elements = append(elements, element{value, record.NoIndex})
		default:
			if _, isKeyed := identity(l.field, target[i]); !isKeyed && !Covers(before[origin], target[i]) {
				within = within.atLeast(InEdited)
			}
			value := choose.value(l.edited[origin], target[i], within)
			if value == nil && target[i] != nil {
				value = map[string]any{}
			}
			elements = append(elements, element{value, ranks[origin]})
		}
	}

	laid, inPlace := map[int]bool{}, record.NoIndex
	slots = identitySlots{list: at.Slot, field: l.field}
	for _, rank := range slices.Sorted(maps.Keys(l.added)) {
		addition, site := l.added[rank], Site{at.Fit, slots.next(after[rank])}
		own, isOverridden := newcomers[site.Slot]
		replaces, gap := l.standsIn(rank, gaps)
		switch {
		case isOverridden:
			site = site.atLeast(Overridden)
		case replaces && gap == record.NoIndex:
			site = site.atLeast(Void)
		case replaces:
			inPlace = rank
		}
		action := choose(addition, site)
		if laid[rank] = action == Lay && site.Fit < Overridden; action == Clear && isOverridden {
			elements[own].value = nil
		}
		// A rewrite goes where the target has moved its original.
		if laid[rank] && replaces && IsReordered(origins) && elements[gap].isGap() {
			elements[gap], laid[rank] = element{addition.After, rank}, false
		}
	}
	elements = slices.DeleteFunc(elements, element.isGap)
	if l.order != nil {
		if IsReordered(origins) {
			at = at.atLeast(Overridden)
		}
		if choose.lays(l.order, at) {
			elements = byRank(elements)
		}
	}
	return withAdditions(elements, after, l.added, laid, inPlace)
}

// dropsVersionOf reports whether the target drops another version of an element. It then asks for this one in its place.
func dropsVersionOf(index int, before []any, origins []int) bool {
	return slices.ContainsFunc(record.Unpaired(origins, len(before)), func(gone int) bool { return IsVersionOf(before[gone], before[index]) })
}

// standsIn reports whether the addition of a rank is the rewrite of a removed element. It returns
// the gap that this has left, or [record.NoIndex] if the removal is no longer made.
func (l *listNode) standsIn(rank int, gaps map[*Change]int) (replaces bool, gap int) {
	gap = record.NoIndex
	for _, original := range l.originals[rank] {
		if at, isMade := gaps[l.removed[original]]; isMade {
			gap = max(gap, at)
		}
	}
	return len(l.originals[rank]) > 0, gap
}

// byRank restores the later list's order. An element without a rank stays behind the one that it follows.
func byRank(elements []element) []element {
	var runs [][]element
	for _, e := range elements {
		if e.rank != record.NoIndex || runs == nil {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], e)
	}
	slices.SortStableFunc(runs, func(a, b []element) int { return cmp.Compare(a[0].rank, b[0].rank) })
	return slices.Concat(runs...)
}

// withAdditions puts each laid addition behind the element that it follows in the
// later list. Those that come last, and after the rank inPlace, also go behind the target's new elements.
func withAdditions(elements []element, after []any, added map[int]*Change, laid map[int]bool, inPlace int) []any {
	present := map[int]bool{}
	for _, e := range elements {
		present[e.rank] = true
	}
	behind, anchor := map[int][]any{}, record.NoIndex
	var run []any
	for rank, value := range after {
		if laid[rank] {
			run = append(run, value)
		}
		if added[rank] == nil || rank == inPlace {
			behind[anchor], run = append(behind[anchor], run...), nil
		}
		if present[rank] {
			anchor = rank
		}
	}
	result := append([]any{}, behind[record.NoIndex]...)
	for _, e := range elements {
		if result = append(result, e.value); e.rank != record.NoIndex {
			result = append(result, behind[e.rank]...)
		}
	}
	return append(result, run...)
}
