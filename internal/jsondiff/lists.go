package jsondiff

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hooktrail/hooktrail/internal/kube/schema"
	"github.com/hooktrail/hooktrail/record"
)

// elementIDs returns the identity of each element. Repeats are numbered, since the API server allows some, as in env.
func elementIDs(s schema.Schema, list []any) []string {
	ids, seen := s.Identities(list), make(map[string]int, len(list))
	for i, id := range ids {
		if seen[id]++; seen[id] > 1 {
			ids[i] += strconv.Itoa(seen[id])
		}
	}
	return ids
}

func indexOf(ids []string) map[string]int {
	index := make(map[string]int, len(ids))
	for i, id := range ids {
		index[id] = i
	}
	return index
}

// Align pairs the elements of two versions of a list: by key if the list has keys, and otherwise only where
// they have the same content. It returns for each element of after its index in before, or [record.NoIndex].
func Align(s schema.Schema, before, after []any) []int {
	origins, inBefore := make([]int, len(after)), indexOf(elementIDs(s, before))
	// A repeated element, such as a flag, is best told from its twin by the whole list's being there in one piece.
	if start := IndexOfRun(s.Identities(after), s.Identities(before)); start >= 0 {
		for i := range origins {
			if origins[i] = i - start; i < start || i >= start+len(before) {
				origins[i] = record.NoIndex
			}
		}
		return origins
	}
	for i, id := range elementIDs(s, after) {
		if origin, isPaired := inBefore[id]; isPaired {
			origins[i] = origin
		} else {
			origins[i] = record.NoIndex
		}
	}
	return origins
}

// IndexOfRun returns the first position in list at which all of run stands, or -1.
func IndexOfRun(list, run []string) int {
	for i := range len(list) - len(run) + 1 {
		if slices.Equal(list[i:i+len(run)], run) {
			return i
		}
	}
	return -1
}

// Unpaired returns the indexes below length that no origin refers to.
func Unpaired(origins []int, length int) []int {
	paired := make([]bool, length)
	for _, origin := range origins {
		if origin != record.NoIndex {
			paired[origin] = true
		}
	}
	var rest []int
	for i, isPaired := range paired {
		if !isPaired {
			rest = append(rest, i)
		}
	}
	return rest
}

// IsReordered reports whether the elements that [Align] paired have changed places.
func IsReordered(origins []int) bool {
	return !slices.IsSorted(slices.DeleteFunc(slices.Clone(origins), func(origin int) bool { return origin == record.NoIndex }))
}

// Counterparts is [Align] completed by Terraform's own rule, that the blocks in one position are the same block.
// That rule is applied only to elements that have no other partner, and only where nothing suggests a shift.
func Counterparts(s schema.Schema, before, after []any) []int {
	origins := Align(s, before, after)
	for _, i := range Unpaired(origins, len(before)) {
		if i < len(after) && origins[i] == record.NoIndex && (len(before) == len(after) || Covers(before[i], after[i]) || Covers(after[i], before[i])) {
			origins[i] = i
		}
	}
	return origins
}

// WithDefaults returns a value with the defaults that the API server has given to another version of it.
//
//	value    [{port: 80}]
//	stored   [{port: 443, protocol: UDP}, {port: 80, protocol: TCP, endPort: 90}]
//	result   [{port: 80, protocol: TCP}]    if the list is keyed by port
func WithDefaults(s schema.Schema, value, stored any) any {
	return withDefaults(s, value, stored, Align)
}

func withDefaults(s schema.Schema, value, stored any, pair func(s schema.Schema, before, after []any) []int) any {
	switch v := value.(type) {
	case map[string]any:
		result := maps.Clone(v)
		has, _ := stored.(map[string]any)
		for name, child := range has {
			if v[name] != nil {
				result[name] = withDefaults(s.Member(name), v[name], child, pair)
			} else if s.IsDefault(name, child) {
				result[name] = child
			}
		}
		return result
	case []any:
		has, _ := stored.([]any)
		result, element := slices.Clone(v), s.Element()
		for i, origin := range pair(s, v, has) {
			if origin != record.NoIndex {
				result[origin] = withDefaults(element, v[origin], has[i], pair)
			}
		}
		return result
	}
	return value
}

// Elements returns the elements that a change to a list without keys adds and removes, or else a change
// of its order. An edited element counts as one removed and one added. Any other change is returned as it is.
func (c *Change) Elements() []*Change {
	before, after, _ := Containers[[]any](c.Before, c.After)
	if !c.IsAtomicList() || len(before)+len(after) == 0 {
		return []*Change{c}
	}
	var changes []*Change
	element := c.Schema.Element()
	note := func(step record.Step, id string, op record.Op, was, is any, location record.Location) {
		changes = append(changes, &Change{
			Path: append(slices.Clip(c.Path), step), Op: op, Before: was, After: is, ID: c.ID + "/[" + id,
			Location: location, Shared: c.Shared, Holder: c.Holder, Schema: element,
		})
	}
	origins, ids := Align(c.Schema, before, after), elementIDs(c.Schema, after)
	for i, step := range record.Steps(c.Path.Last().Field, after) {
		if origins[i] == record.NoIndex || !Equal(WithDefaults(element, before[origins[i]], after[i]), after[i]) {
			origins[i] = record.NoIndex
			note(step, ids[i], record.Added, nil, after[i], append(slices.Clip(c.Location), record.Position{Index: i}))
		}
	}
	steps, ids := stepsOfRemovals(c.Path, before), elementIDs(c.Schema, before)
	for _, i := range Unpaired(origins, len(before)) {
		note(steps[i], ids[i], record.Removed, before[i], nil, c.Location)
	}
	if IsReordered(origins) {
		order := *c
		order.Op = record.Reordered
		changes = append(changes, &order)
	}
	return changes
}

// ByElement returns the changes with those to lists without keys replaced by their [Change.Elements].
func ByElement(changes []*Change) []*Change {
	var elements []*Change
	for _, c := range changes {
		elements = append(elements, c.Elements()...)
	}
	return elements
}

// Ends returns the whole elements that a change to a list without keys has added before and behind all others.
// An end does not count if its earlier element is gone, since what stands there now may be a rewrite of that.
//
//	before   [a, b]
//	after    [x, a, b2, y]   the head is [x], and there is no tail
func (c *Change) Ends() (head, tail []any) {
	before, after, _ := Containers[[]any](c.Before, c.After)
	if len(before) == 0 {
		return nil, after
	}
	origins := Align(c.Schema, before, after)
	lost, isPaired := Unpaired(origins, len(before)), func(origin int) bool { return origin != record.NoIndex }
	if len(lost) == len(before) || len(lost) > 0 && IsReordered(origins) {
		return nil, nil
	}
	if !slices.Contains(lost, 0) {
		head = after[:slices.IndexFunc(origins, isPaired)]
	}
	if slices.Reverse(origins); !slices.Contains(lost, len(before)-1) {
		tail = after[len(after)-slices.IndexFunc(origins, isPaired):]
	}
	return head, tail
}

// Surrounded returns a list that was edited from Before, with further elements around it. It leaves out those that the
// edit has added too. Scalars count only as a whole run, since the 8080 of one flag is not that of another.
func (c *Change) Surrounded(list, head, tail []any) []any {
	before, _ := c.Before.([]any)
	surplus := map[string]int{}
	for _, id := range c.Schema.Identities(list) {
		surplus[id]++
	}
	for _, id := range c.Schema.Identities(before) {
		surplus[id]--
	}
	missing := func(run []any) []any {
		var rest []any
		for i, id := range c.Schema.Identities(run) {
			if surplus[id]--; surplus[id] < 0 {
				rest = append(rest, run[i])
			}
		}
		if len(rest) > 0 && slices.ContainsFunc(run, isScalar) {
			return run
		}
		return rest
	}
	return slices.Concat(missing(head), list, missing(tail))
}

func isScalar(value any) bool {
	_, is := record.ScalarText(value)
	return is
}

// IDOfRepeat returns the ID that a second element with the key of an added one would have.
func IDOfRepeat(addition *Change) string { return addition.ID + "2" }

// WithCarried returns a configured list with what each element takes over from the present list. One that is there
// already stays whole. One that is edited in place keeps the defaults of its predecessor, as Terraform plans it.
//
//	configured   [{port: 81}, {port: 90}]
//	present      [{port: 80, targetPort: 80, name: a}, {port: 90, targetPort: 90, name: b}]
//	result       [{port: 81, targetPort: 80},          {port: 90, targetPort: 90, name: b}]
func WithCarried(s schema.Schema, configured, present []any) []any {
	result, element := slices.Clone(configured), s.Element()
	aligned := Align(s, present, configured)
	for i, origin := range Counterparts(s, present, configured) {
		switch {
		case origin == record.NoIndex:
		case aligned[i] == origin && !s.IsAtomic(present) || Covers(present[origin], configured[i]):
			result[i] = present[origin]
		default:
			result[i] = withDefaults(element, configured[i], present[origin], Counterparts)
		}
	}
	return result
}

// Repeats reports whether a change only adds elements that its list has already, as a webhook does that appends without looking.
func (c *Change) Repeats() bool {
	if !c.IsAtomicList() {
		return c.Op == record.Added && c.Path.Last().IsElement() && strings.HasSuffix(c.ID, "}2")
	}
	before, after, _ := Containers[[]any](c.Before, c.After)
	had := indexOf(c.Schema.Identities(before))
	return len(after) > len(before) && !slices.ContainsFunc(c.Schema.Identities(after), func(id string) bool {
		_, isKnown := had[id]
		return !isKnown
	})
}
