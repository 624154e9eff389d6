package recorder

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hooktrail/hooktrail/record"
)

// collector turns pins into entries that describe the admitted object.
type collector struct {
	subject record.Subject
	// seal returns the seal for a new injection into a Secret.
	seal    func(record.Entry) string
	entries []record.Entry
	fresh   []record.Entry
}

func (c *collector) collect(p *pins, value any, path record.Path) {
	if p == nil {
		return
	}
	if p.entry != nil {
		c.add(*p.entry, path, value)
		return
	}
	object, _ := value.(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(p.fields)) {
		c.collect(p.fields[name], object[name], append(path, record.Step{Field: name}))
	}
	if len(p.elements) > 0 || len(p.removed) > 0 || p.order != nil {
		list, _ := value.([]any)
		c.collectList(p.listPins, list, path)
	}
}

func (c *collector) collectList(p listPins, list []any, path record.Path) {
	steps := readableSteps(list, path)
	for i, element := range list {
		c.collect(p.elements[i], element, append(path, steps[i]))
	}
	locator := record.NewLocator(list)
	taken, repeats := map[record.Step]bool{}, map[string]int{}
	isFree := func(step record.Step) bool {
		location, _ := locator.Locate(record.Path{step})
		return len(location) == 0 && !taken[step]
	}
	for _, gone := range p.removed {
		// Where a key or content is not the removed element's alone, it is named as
		// the first repeat of its content that the list lacks.
		step := gone.step
		sum, _, _ := strings.Cut(step.Value, ":")
		if step.Key == record.ByContent {
			step.Value = sum
		} else {
			sum = gone.Was
		}
		for !isFree(step) {
			repeats[sum]++
			step = record.Step{Key: record.ByContent, Value: sum + ":" + strconv.Itoa(repeats[sum])}
		}
		taken[step] = true
		c.add(*gone, append(path, step), nil)
	}
	if p.order != nil {
		order := *p.order
		if order.Digest = record.OrderSum(p.own(list)); order.Digest != order.Was {
			c.add(order, path, nil)
		}
	}
}

// readableSteps names the elements of a few lists by value, where that tells an
// auditor much and can hold no secret.
func readableSteps(list []any, path record.Path) []record.Step {
	steps := record.Steps(list)
	if field := path.Last().Field; field != "finalizers" && field != "add" && field != "drop" {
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

// own returns the elements that nobody injected.
func (p listPins) own(list []any) []any {
	var own []any
	for i, element := range list {
		if !p.elements[i].isAdded() {
			own = append(own, element)
		}
	}
	return own
}

func (c *collector) add(p pin, path record.Path, value any) {
	e := p.Entry
	e.Path = slices.Clone(path)
	switch {
	case e.Op == record.Reordered:
	case e.Op == record.Removed:
		e.Digest, e.Fields, e.Seal = "", record.Fields{}, ""
	case !record.IsSecretData(c.subject, path):
		e.Digest, e.Fields = record.Sum(value), record.FieldsOf(value)
	case p.fresh:
		e.Seal = c.seal(e)
	}
	if c.subject.IsSecret() && e.Op != record.Reordered && !path.Last().IsElement() {
		e.Was, e.WasFields = "", record.Fields{}
	}
	c.entries = append(c.entries, e)
	if p.fresh {
		c.fresh = append(c.fresh, e)
	}
}

// byWorth orders entries so that cutting the record short loses the right ones:
// metadata stays longest, and a removal never outlasts an addition that it depends on.
func byWorth(a, b record.Entry) int {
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
