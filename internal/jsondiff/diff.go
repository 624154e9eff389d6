// Package jsondiff compares JSON trees, and lays the differences onto a third tree.
// Nil means absent. No function modifies its arguments, but results share parts with them.
package jsondiff

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hooktrail/hooktrail/record"
)

// Change is one difference: a scalar, an empty container, a whole list element, or
// a list's order. Before is nil for an addition, and After for a removal.
type Change struct {
	Path          record.Path
	Op            record.Op
	Before, After any
	// Location is the place in the later tree. For a removed element it ends at the list.
	Location record.Location
	// Slot is the place in the earlier tree. Two deltas from one tree agree on it.
	Slot Slot
	// Shared counts the leading steps of Path that lead to something in both trees.
	Shared int

	// orderWas and orderIs digest the order of the elements that both lists have.
	orderWas, orderIs string
	// place is the [record.Entry.Place] of an added element.
	place string
}

// Slot names a place by position, or an added element by its identity. It is only for comparing.
type Slot string

func (s Slot) field(name string) Slot { return s + "/" + Slot(strconv.Quote(name)) }

func (s Slot) element(index int) Slot { return s + "/" + Slot(strconv.Itoa(index)) }

// IsRewrite reports whether the change adds an element in place of one that is removed; see [Rewrites].
func (c Change) IsRewrite() bool { return c.place != "" }

// Entry describes the change as the record of a webhook would.
func (c Change) Entry() record.Entry {
	e := record.Entry{Path: c.Path, Op: c.Op, By: record.Webhook, Evidence: record.Observed, Place: c.place}
	if c.Op == record.Reordered {
		e.Was, e.Digest = c.orderWas, c.orderIs
		return e
	}
	if c.Before != nil {
		e.Was, e.WasFields = record.Sum(c.Before), record.FieldsOf(c.Before)
	}
	if c.After != nil {
		e.Digest, e.Fields = record.Sum(c.After), record.FieldsOf(c.After)
	}
	return e
}

// Delta is the difference between two objects.
type Delta struct {
	// Changes are in the order of the fields' names.
	Changes []*Change
	root    *node
}

// node mirrors the two trees where they differ. It has a change, fields or a list.
type node struct {
	before, after any
	change        *Change
	fields        map[string]*node
	list          *listNode
}

type listNode struct {
	field string
	// origins holds each later element's index in the earlier list.
	origins []int
	// edited and removed are by index in the earlier list, added by index in the later one.
	edited  map[int]*node
	removed map[int]*Change
	added   map[int]*Change
	order   *Change
	// originals is what [Rewrites] returns.
	originals map[int][]int
}

// Diff lists the changes with list elements paired and named as in a record.
func Diff(before, after map[string]any) []Change {
	d := differ{align: func(_ string, a, b []any) []int { return record.Align(a, b) }, steps: Steps}
	d.object(place{}, before, after)
	changes := make([]Change, len(d.changes))
	for i, c := range d.changes {
		changes[i] = *c
	}
	return changes
}

// Between returns a delta that can be laid onto another tree. It pairs elements with [Align].
func Between(before, after map[string]any) Delta {
	d := differ{align: Align, steps: distinctSteps, forWriting: true}
	root := d.object(place{}, before, after)
	return Delta{Changes: d.changes, root: root}
}

type differ struct {
	align func(field string, before, after []any) []int
	steps func(field string, list []any) []record.Step
	// forWriting tells an empty list from none, and gives a removed element a step that selects nothing in the later list.
	forWriting bool
	changes    []*Change
}

type place struct {
	path     record.Path
	location record.Location
	slot     Slot
	shared   int
}

func (d *differ) note(at place, op record.Op, before, after any) *Change {
	c := &Change{
		Path: slices.Clone(at.path), Op: op, Before: before, After: after,
		Location: slices.Clone(at.location), Slot: at.slot, Shared: at.shared,
	}
	d.changes = append(d.changes, c)
	return c
}

func (d *differ) value(at place, before, after any) *node {
	if before != nil && after != nil {
		at.shared = len(at.path)
	}
	if was, is, ok := Containers[map[string]any](before, after); ok && len(was)+len(is) > 0 {
		return d.object(at, before, after)
	}
	if was, is, ok := Containers[[]any](before, after); ok && (len(was)+len(is) > 0 || !d.forWriting) {
		if list := d.list(at, was, is); list != nil {
			return &node{before: before, after: after, list: list}
		}
		return nil
	}
	op := record.Changed
	switch {
	case Alike(before, after):
		return nil
	case before == nil:
		op = record.Added
	case after == nil:
		op = record.Removed
	}
	return &node{before: before, after: after, change: d.note(at, op, before, after)}
}

func (d *differ) object(at place, before, after any) *node {
	was, _ := before.(map[string]any)
	is, _ := after.(map[string]any)
	names := slices.AppendSeq(slices.Collect(maps.Keys(was)), maps.Keys(is))
	slices.Sort(names)
	n := &node{before: before, after: after, fields: map[string]*node{}}
	for _, name := range slices.Compact(names) {
		if Equal(was[name], is[name]) {
			continue
		}
		within := place{
			append(at.path, record.Step{Field: name}), append(at.location, record.Position{Field: name, Index: record.NoIndex}),
			at.slot.field(name), at.shared,
		}
		if child := d.value(within, was[name], is[name]); child != nil {
			n.fields[name] = child
		}
	}
	if len(n.fields) == 0 {
		return nil
	}
	return n
}

func (d *differ) list(at place, before, after []any) *listNode {
	field, found := at.path.Last().Field, len(d.changes)
	l := &listNode{
		field: field, origins: d.align(field, before, after),
		edited: map[int]*node{}, removed: map[int]*Change{}, added: map[int]*Change{},
	}
	steps, newcomers := d.steps(field, after), identitySlots{list: at.slot, field: field}
	for i, origin := range l.origins {
		within := place{append(at.path, steps[i]), append(at.location, record.Position{Index: i}), at.slot.element(origin), at.shared}
		if origin == record.NoIndex {
			within.slot = newcomers.next(after[i])
			l.added[i] = d.note(within, record.Added, nil, after[i])
		} else if child := d.value(within, before[origin], after[i]); child != nil {
			l.edited[origin] = child
		}
	}
	if gone := record.Unpaired(l.origins, len(before)); len(gone) > 0 {
		oldSteps, inAfter := record.Steps(before), record.NewLocator(after)
		for _, i := range gone {
			step := oldSteps[i]
			for repeat := 1; d.forWriting && selects(inAfter, step); repeat++ {
				step = record.Step{Key: record.ByContent, Value: record.LooseSum(before[i]) + ":" + strconv.Itoa(repeat)}
			}
			l.removed[i] = d.note(place{append(at.path, step), at.location, at.slot.element(i), at.shared}, record.Removed, before[i], nil)
		}
		l.originals = Rewrites(before, after, l.origins)
		for i := range l.originals {
			l.added[i].place = record.PlaceOf(after, i, func(other int) bool { return l.added[other] == nil || l.originals[other] != nil })
		}
	}
	if IsReordered(l.origins) {
		l.order = d.note(at, record.Reordered, before, after)
		l.order.orderWas, l.order.orderIs = orderSums(after, l.origins)
	}
	if len(d.changes) == found {
		return nil
	}
	return l
}

func selects(list *record.Locator, step record.Step) bool {
	location, _ := list.Locate(record.Path{step})
	return len(location) > 0
}

// orderSums digests the paired elements of a list in their earlier and in their present order.
func orderSums(list []any, origins []int) (was, is string) {
	var present []any
	byOrigin := map[int]any{}
	for i, origin := range origins {
		if origin != record.NoIndex {
			present, byOrigin[origin] = append(present, list[i]), list[i]
		}
	}
	var earlier []any
	for _, origin := range slices.Sorted(maps.Keys(byOrigin)) {
		earlier = append(earlier, byOrigin[origin])
	}
	return record.OrderSum(earlier), record.OrderSum(present)
}

// Steps names the elements of a field's list as records do. Those of a few lists go by
// value, where that tells an auditor much and can hold no secret.
func Steps(field string, list []any) []record.Step {
	steps := record.Steps(list)
	if field != "finalizers" && field != "add" && field != "drop" {
		return steps
	}
	readable := make([]record.Step, len(list))
	for i, element := range list {
		text, isString := element.(string)
		if !isString || text != record.Abridge(text) || strings.Contains(steps[i].Value, ":") {
			return steps
		}
		readable[i] = record.Step{Key: record.ByValue, Value: text}
	}
	return readable
}

// distinctSteps returns steps that each select one element, and only while it has its identity.
func distinctSteps(field string, list []any) []record.Step {
	steps := Steps(field, list)
	if field != tolerations {
		return steps
	}
	repeats := map[string]int{}
	for i, element := range list {
		sum := record.LooseSum(element)
		if steps[i] = (record.Step{Key: record.ByContent, Value: sum}); repeats[sum] > 0 {
			steps[i].Value += ":" + strconv.Itoa(repeats[sum])
		}
		repeats[sum]++
	}
	return steps
}

// IsReordered reports whether the elements that an alignment paired have changed places.
func IsReordered(origins []int) bool {
	return !slices.IsSorted(slices.DeleteFunc(slices.Clone(origins), func(origin int) bool { return origin == record.NoIndex }))
}
