package recorder

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hooktrail/hooktrail/record"
)

// mostFields bounds the description of a rewritten list. One such as a definition's versions would fill the whole record.
const mostFields = 200

// collector turns a tree of drafts into entries that describe the admitted object.
type collector struct {
	subject record.Subject
	// seal returns the seal for a new injection into a Secret.
	seal     func(record.Entry) string
	entries  []record.Entry
	injected []record.Entry
}

func (c *collector) collect(n *node, value any, at place) {
	if n == nil {
		return
	}
	list, _ := value.([]any)
	if n.entry != nil && len(n.elements) > 0 {
		c.add(*n.entry, at.path, n.withoutControllers(list))
	} else if n.entry != nil {
		c.add(*n.entry, at.path, value)
	}
	object, _ := value.(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(n.fields)) {
		c.collect(n.fields[name], object[name], at.field(name))
	}
	if len(n.elements) > 0 || len(n.removed) > 0 || n.order != nil {
		c.collectList(n, list, at)
	}
}

func (c *collector) collectList(n *node, list []any, at place) {
	var listSum string
	if at.schema.IsAtomic(list) {
		listSum = record.ExactSum(n.withoutControllers(list))
	}
	element := at.schema.Element()
	for i, step := range record.Steps(at.path.Last().Field, list) {
		if child := n.elements[i]; child.isAdded() && child.entry.isBound && child.entry.By == record.Webhook {
			child.entry.List = listSum
		}
		c.collect(n.elements[i], list[i], place{append(at.path, step), element})
	}
	c.collectRemovals(n.removed, list, at.path)
	if n.order != nil {
		order := *n.order
		if order.Digest = record.OrderSum(n.notInjected(list)); order.Digest != order.Was {
			c.add(order, at.path, nil)
		}
	}
}

// collectRemovals gives each new removal a path that selects nothing in the list. An older
// one keeps its path, and ends once that selects something: the element is back, and the
// entry would hide its next deletion.
func (c *collector) collectRemovals(removed []*draft, list []any, path record.Path) {
	locator, taken := record.NewLocator(list), map[record.Step]bool{}
	isFree := func(step record.Step) bool {
		location, _ := locator.Locate(record.Path{step})
		return len(location) == 0 && !taken[step]
	}
	concealed := 0
	for _, gone := range removed {
		step := gone.step
		if !gone.isNew && !isFree(step) {
			continue
		}
		for isSecret := gone.isNew && gone.Was == "" && step.Key == record.ByContent; isSecret || !isFree(step); isSecret = false {
			concealed++
			step = record.ConcealedStep(concealed)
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
	e.Path, e.Place, e.WasFields = slices.Clone(path), "", record.Fields{}
	switch {
	case e.Op == record.Reordered:
	case e.Op == record.Removed:
		e.Digest, e.Exact, e.Fields, e.Seal = "", "", record.Fields{}, ""
	case !record.IsSecretData(c.subject, path):
		e.Digest, e.Exact, e.Fields = record.Sum(value), record.ExactSum(value), record.FieldsOf(value)
		if e.Op == record.Changed && len(e.Fields.Missing(record.Fields{}, nil)) > mostFields {
			e.Fields = record.Fields{}
		}
	case d.isNew:
		e.Seal = c.seal(e)
	}
	if c.subject.IsSecret() && e.Op != record.Reordered && !path.Last().IsElement() {
		e.Was, e.Mirror = "", ""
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
