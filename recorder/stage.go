package recorder

import (
	"slices"

	"github.com/hooktrail/hooktrail/record"
)

// deepest is the nesting past which a value is treated as one piece.
const deepest = 64

// change is one difference that a stage found.
type change struct {
	path          record.Path
	before, after any
	// pinned is the entry that described before, if any.
	pinned *pin
}

// author is whoever made the changes of one stage.
type author interface {
	// vouch returns the entry, with only its source filled in, under which a change
	// is recorded. An Op in it overrides the one that follows from the change.
	vouch(c change) (record.Entry, bool)
	// drifts reports whether changes that are not recorded are drift.
	drifts() bool
}

// stage moves pins from one version of an object to the next.
type stage struct {
	author
	inTerraformsWrite bool
	// erasedDrift is set once the stage has taken out something that drifted in.
	erasedDrift bool
}

func (s *stage) advance(before, after any, p *pins, path record.Path) *pins {
	if p != nil && p.drift != nil && before == nil && !same(after, p.drift.value) {
		p = nil // What somebody deleted, a webhook is free to put there.
	}
	if len(path) < deepest && (p == nil || p.entry == nil && p.drift == nil) {
		if was, is, ok := both[map[string]any](before, after); ok && (len(was)+len(is) > 0 || isMetadata(path)) {
			return s.advanceObject(was, is, p, path)
		}
		if was, is, ok := both[[]any](before, after); ok && (len(was)+len(is) > 0 || before != nil && after != nil) {
			return s.advanceList(was, is, p, path)
		}
	}
	return s.advanceValue(before, after, p, path)
}

// both converts two values, of which one may be absent, to a container type.
func both[T any](before, after any) (was, is T, ok bool) {
	was, wasOK := before.(T)
	is, isOK := after.(T)
	return was, is, wasOK && (isOK || after == nil) || isOK && before == nil
}

// isMetadata reports whether the path leads to a map that means the same empty as absent.
func isMetadata(path record.Path) bool {
	return len(path) == 0 || slices.Contains([]string{"metadata", "labels", "annotations", "data"}, path.Last().Field)
}

// same compares trees whose numbers may have been decoded into different types.
func same(a, b any) bool {
	switch x := a.(type) {
	case map[string]any:
		y, isObject := b.(map[string]any)
		if !isObject || len(x) != len(y) {
			return false
		}
		for name, value := range x {
			if !same(value, y[name]) {
				return false
			}
		}
		return true
	case []any:
		y, isList := b.([]any)
		return isList && slices.EqualFunc(x, y, same)
	case string, bool, nil:
		return a == b
	}
	first, _ := record.ScalarText(a)
	second, _ := record.ScalarText(b)
	_, isString := b.(string)
	return first == second && !isString
}

// advanceValue handles a value that is recorded in one piece.
func (s *stage) advanceValue(before, after any, p *pins, path record.Path) *pins {
	if same(before, after) {
		return p
	}
	if p != nil && p.drift != nil {
		restored := same(after, p.drift.value)
		s.erasedDrift = s.erasedDrift || before != nil && (restored || after == nil)
		if restored {
			return p.drift.pins
		}
		return p
	}
	s.erasedDrift = s.erasedDrift || p.holds(func(p *pins) bool { return p.drift != nil })
	c := change{path: path, before: before, after: after}
	if p != nil {
		c.pinned = p.entry
	}
	e, vouched := s.vouch(c)
	switch {
	case !vouched && s.drifts():
		return &pins{drift: &drift{value: before, pins: p}}
	case !vouched:
		return nil
	}
	if e.Op == record.Added || p.isAdded() || before == nil && c.pinned == nil {
		if e.Op = record.Added; after == nil {
			return nil
		}
		return &pins{entry: &pin{Entry: e, fresh: true}}
	}
	if c.pinned != nil {
		e.Was, e.WasFields = c.pinned.Was, c.pinned.WasFields
	} else if e.Was = record.Sum(before); s.inTerraformsWrite {
		// Readers take further fields for defaults, which in another's write could be drift.
		e.WasFields = record.FieldsOf(before)
	}
	if e.Op = record.Removed; after != nil {
		if e.Op = record.Changed; record.Sum(after) == e.Was {
			return nil
		}
	}
	return &pins{entry: &pin{Entry: e, fresh: true}}
}

func (s *stage) advanceObject(before, after map[string]any, p *pins, path record.Path) *pins {
	var next *pins
	blanked, lostAddition := false, false
	visit := func(name string) {
		was, is, pinned := before[name], after[name], p.field(name)
		child := s.advance(was, is, pinned, append(path, record.Step{Field: name}))
		lostAddition = lostAddition || is == nil && was != nil && s.drifts() && pinned.holds((*pins).isAdded)
		if child == nil {
			return
		}
		if next == nil {
			next = &pins{fields: map[string]*pins{}}
		}
		next.fields[name] = child
		blanked = blanked || child.drift != nil && pinned.isAdded() && is == false
	}
	for name := range after {
		visit(name)
	}
	for name := range before {
		if after[name] == nil {
			visit(name)
		}
	}
	if p != nil {
		for name := range p.fields {
			if before[name] == nil && after[name] == nil {
				visit(name)
			}
		}
	}
	if lostAddition {
		next.dropRemovals(after)
	}
	if blanked {
		// A typed resource shows false as it shows no value, so an injected true that
		// somebody turned off can only show through the block that holds it.
		return &pins{drift: &drift{value: before, pins: p}}
	}
	return next
}
