// Package jsondiff compares JSON objects by their schema, and makes or undoes the differences in a third object.
// Nil means absent. No function modifies its arguments, but results share parts with them.
package jsondiff

import (
	"maps"
	"slices"
	"strconv"

	"github.com/hooktrail/hooktrail/internal/kube/schema"
	"github.com/hooktrail/hooktrail/record"
)

// Change is one difference: in a scalar, an empty container, a list without keys, a whole element
// of a keyed list, or such a list's order. Before is nil for an addition, and After for a removal.
type Change struct {
	Path          record.Path
	Op            record.Op
	Before, After any
	// ID names the place by the schema's keys. Changes in the same place have the same ID, whichever objects they are between.
	ID string
	// Location is the place in the later object. For a removed element it ends at the list.
	Location record.Location
	// Shared counts the leading steps of Path that lead to something in both objects. Holder is the ID of that place.
	Shared int
	Holder string
	Schema schema.Schema
	// IsField is true for a field of a Go struct. HasDefault is true if the API server fills this place when a client leaves it out.
	IsField, HasDefault bool
}

// IsAtomicList reports whether the change is to a list without keys, which is one value.
func (c *Change) IsAtomicList() bool {
	_, _, areLists := Containers[[]any](c.Before, c.After)
	return areLists && c.Op != record.Reordered && !c.Path.Last().IsElement() && c.Schema.IsAtomic([]any{})
}

// IsDefault reports whether the API server may have made the change by itself, if Before is what a client sent.
func (c *Change) IsDefault() bool {
	if c.Op == record.Changed {
		return c.IsAtomicList() && Equal(WithDefaults(c.Schema, c.Before, c.After), c.After)
	}
	return c.HasDefault && (c.Op == record.Added || Equal(c.Before, map[string]any{}))
}

// Delta is the difference between two objects.
type Delta struct {
	// Changes are in the order of the fields' names.
	Changes []*Change
	root    *node
}

// node mirrors the two objects where they differ. It has a change, or else children.
type node struct {
	before, after any
	schema        schema.Schema
	change        *Change
	// children are keyed by field name, or in a list by element ID. Names has those keys in order.
	children map[string]*node
	names    []string
	// beforeIDs and afterIDs list all elements of a list, and order is set if those in both have changed places.
	beforeIDs, afterIDs []string
	order               *Change
}

// Diff returns what leads from one object to another.
func Diff(s schema.Schema, before, after map[string]any) Delta {
	var d differ
	root := d.object(place{schema: s, isSent: true}, before, after)
	return Delta{Changes: d.changes, root: root}
}

// Only returns the delta of the selected changes. It leaves alone all that lies around the others.
func (d Delta) Only(selected func(*Change) bool) Delta {
	changes := slices.DeleteFunc(slices.Clone(d.Changes), func(c *Change) bool { return !selected(c) })
	return Delta{Changes: changes, root: d.root.only(selected)}
}

func (n *node) only(selected func(*Change) bool) *node {
	if n == nil || n.change != nil && !selected(n.change) {
		return nil
	}
	rest := *n
	rest.children, rest.names = map[string]*node{}, nil
	for _, name := range n.names {
		rest.add(name, n.children[name].only(selected))
	}
	if n.order != nil && !selected(n.order) {
		rest.order = nil
	}
	if rest.change == nil && rest.order == nil && len(rest.names) == 0 {
		return nil
	}
	return &rest
}

type differ struct{ changes []*Change }

type place struct {
	path       record.Path
	location   record.Location
	id, holder string
	shared     int
	schema     schema.Schema
	// isSent is true if the API server would have this value even without the changes at and below it.
	isSent, isField, hasDefault bool
}

func (at place) field(name string) place {
	at.isField, at.hasDefault = at.schema.Go.Struct() != "", at.hasDefault || at.isSent && at.schema.Fills(name)
	at.path, at.location = append(at.path, record.Step{Field: name}), append(at.location, record.Position{Field: name, Index: record.NoIndex})
	at.id, at.schema = at.id+"/"+strconv.Quote(name), at.schema.Member(name)
	at.isSent = at.isSent && at.schema.Go.IsAlwaysThere()
	return at
}

func (d *differ) note(at place, op record.Op, before, after any) *node {
	c := &Change{
		Path: slices.Clone(at.path), Op: op, Before: before, After: after, ID: at.id, Location: slices.Clone(at.location),
		Shared: at.shared, Holder: at.holder, Schema: at.schema, IsField: at.isField,
		HasDefault: at.hasDefault || at.isSent && at.shared < len(at.path),
	}
	d.changes = append(d.changes, c)
	return &node{before: before, after: after, change: c}
}

func (d *differ) value(at place, before, after any) *node {
	if Equal(before, after) {
		return nil
	}
	if before != nil && after != nil {
		at.shared, at.holder = len(at.path), at.id
	}
	if was, is, ok := Containers[map[string]any](before, after); ok && len(was)+len(is) > 0 {
		if before != nil {
			at.isSent, at.hasDefault = true, false
		}
		return d.object(at, before, after)
	}
	if was, is, ok := Containers[[]any](before, after); ok && len(was)+len(is) > 0 && !at.schema.IsAtomic(was) {
		return d.list(at, before, after)
	}
	op := record.Changed
	if before == nil {
		op = record.Added
	} else if after == nil {
		op = record.Removed
	}
	return d.note(at, op, before, after)
}

func (n *node) add(name string, child *node) {
	if child != nil {
		n.children[name], n.names = child, append(n.names, name)
	}
}

func (d *differ) object(at place, before, after any) *node {
	was, _ := before.(map[string]any)
	is, _ := after.(map[string]any)
	names := slices.AppendSeq(slices.Collect(maps.Keys(was)), maps.Keys(is))
	slices.Sort(names)
	n := &node{before: before, after: after, children: map[string]*node{}}
	for _, name := range slices.Compact(names) {
		if !Equal(was[name], is[name]) {
			n.add(name, d.value(at.field(name), was[name], is[name]))
		}
	}
	if len(n.names) == 0 {
		return nil
	}
	return n
}

func (d *differ) list(at place, before, after any) *node {
	was, is, _ := Containers[[]any](before, after)
	n := &node{
		before: before, after: after, schema: at.schema, children: map[string]*node{},
		beforeIDs: elementIDs(at.schema, was), afterIDs: elementIDs(at.schema, is),
	}
	inBefore, inAfter, elementSchema := indexOf(n.beforeIDs), indexOf(n.afterIDs), at.schema.Element()
	within := func(step record.Step, id string) place {
		element := at
		element.path, element.id, element.schema = append(element.path, step), at.id+"/["+id, elementSchema
		element.isSent, element.isField, element.hasDefault = false, false, at.hasDefault && before == nil
		return element
	}
	for i, step := range record.Steps(at.path.Last().Field, is) {
		id := n.afterIDs[i]
		element := within(step, id)
		element.location = append(element.location, record.Position{Index: i})
		if origin, isPaired := inBefore[id]; isPaired {
			n.add(id, d.value(element, was[origin], is[i]))
		} else {
			n.add(id, d.note(element, record.Added, nil, is[i]))
		}
	}
	for i, step := range stepsOfRemovals(at.path, was) {
		if _, isPaired := inAfter[n.beforeIDs[i]]; !isPaired {
			n.add(n.beforeIDs[i], d.note(within(step, n.beforeIDs[i]), record.Removed, was[i], nil))
		}
	}
	if earlier, later := among(n.beforeIDs, inAfter), among(n.afterIDs, inBefore); !slices.Equal(earlier, later) {
		at.id += "/order"
		n.order = d.note(at, record.Reordered, earlier, later).change
	}
	if len(n.names) == 0 && n.order == nil {
		return nil
	}
	return n
}

// stepsOfRemovals names the elements of a list as they are named once they are gone.
func stepsOfRemovals(path record.Path, list []any) []record.Step {
	steps := record.Steps(path.Last().Field, list)
	for i, step := range steps {
		if step.Key == record.ByContent && record.MayBeSecret(path, list[i]) {
			steps[i] = record.ConcealedStep(i + 1)
		}
	}
	return steps
}

// among returns, in order, the IDs that the other list has too.
func among(ids []string, other map[string]int) []any {
	var shared []any
	for _, id := range ids {
		if _, found := other[id]; found {
			shared = append(shared, id)
		}
	}
	return shared
}
