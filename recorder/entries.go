package recorder

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

// collector turns a tree of drafts into entries that describe the admitted object.
type collector struct {
	subject record.Subject
	// seal returns the seal for a new injection into a Secret.
	seal func(record.Entry) string
	// byTerraform is true if the writer says where the elements of lists belong.
	byTerraform bool
	entries     []record.Entry
	injected    []record.Entry
}

func (c *collector) collect(n *node, value any, path record.Path) {
	if n == nil {
		return
	}
	if n.entry != nil {
		c.add(*n.entry, path, value)
		return
	}
	object, _ := value.(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(n.fields)) {
		c.collect(n.fields[name], object[name], append(path, record.Step{Field: name}))
	}
	if len(n.elements) > 0 || len(n.removed) > 0 || n.order != nil {
		list, _ := value.([]any)
		c.collectList(n.listNode, list, path)
	}
}

func (c *collector) collectList(n listNode, list []any, path record.Path) {
	steps := jsondiff.Steps(path.Last().Field, list)
	for i, element := range list {
		// Anybody else's write keeps the place, so that readers see a move.
		if child := n.elements[i]; child.isRewrite() && (c.byTerraform || child.entry.isNew) {
			child.entry.Place = record.PlaceOf(list, i, func(other int) bool { return !n.elements[other].isAdded() || n.elements[other].isRewrite() })
		}
		c.collect(n.elements[i], element, append(path, steps[i]))
	}
	c.collectRemovals(n.removed, list, path)
	if n.order != nil {
		order := *n.order
		if order.Digest = record.OrderSum(n.notInjected(list)); order.Digest != order.Was {
			c.add(order, path, nil)
		}
	}
}

// collectRemovals gives each new removal a path that selects nothing in the list. An older
// one keeps its path, and ends once that selects something: the element is back, and the
// entry would hide its next deletion.
func (c *collector) collectRemovals(removed []*draft, list []any, path record.Path) {
	locator := record.NewLocator(list)
	taken, repeats := map[record.Step]bool{}, map[string]int{}
	isFree := func(step record.Step) bool {
		location, _ := locator.Locate(record.Path{step})
		return len(location) == 0 && !taken[step]
	}
	for _, gone := range removed {
		step, byContent := gone.step, record.Step{Key: record.ByContent, Value: gone.Was}
		if step.Key == record.ByContent {
			byContent.Value, _, _ = strings.Cut(step.Value, ":")
		}
		switch {
		case !gone.isNew:
			// A key selects nothing in a list that has it twice.
			if !isFree(step) || step.Key != record.ByContent && !isFree(byContent) {
				continue
			}
		case step.Key == record.ByContent || !isFree(step):
			// If [-v, -v] became [-v], the digest of -v selects the one that is left, so the path is that digest with ":1".
			for step = byContent; !isFree(step); step.Value = byContent.Value + ":" + strconv.Itoa(repeats[byContent.Value]) {
				repeats[byContent.Value]++
			}
		}
		taken[step] = true
		c.add(*gone, append(path, step), nil)
	}
}

// notInjected returns the elements that nobody injected.
func (n listNode) notInjected(list []any) []any {
	var notInjected []any
	for i, element := range list {
		if !n.elements[i].isAdded() {
			notInjected = append(notInjected, element)
		}
	}
	return notInjected
}

func (c *collector) add(d draft, path record.Path, value any) {
	e := d.Entry
	e.Path = slices.Clone(path)
	switch {
	case e.Op == record.Reordered:
	case e.Op == record.Removed:
		e.Digest, e.Fields, e.Seal = "", record.Fields{}, ""
	case !record.IsSecretData(c.subject, path):
		e.Digest, e.Fields = record.Sum(value), record.FieldsOf(value)
	case d.isNew:
		e.Seal = c.seal(e)
	}
	if c.subject.IsSecret() && e.Op != record.Reordered && !path.Last().IsElement() {
		e.Was, e.WasFields, e.Mirror = "", record.Fields{}, ""
	}
	c.entries = append(c.entries, e)
	if d.isNew {
		c.injected = append(c.injected, e)
	}
}

// byPriority orders entries for a record that may be cut short at its end. Metadata
// comes first. Removals come last, since one is unsafe without the addition that
// replaced it; see [node.dropRemovals].
func byPriority(a, b record.Entry) int {
	rank := func(e record.Entry) int {
		switch {
		case e.Op == record.Removed || e.Op == record.Reordered:
			return 2
		case e.Path[0].Field != "metadata":
			return 1
		}
		return 0
	}
	return cmp.Compare(rank(a), rank(b))
}
