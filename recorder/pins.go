package recorder

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hooktrail/hooktrail/record"
)

// pins mirrors a JSON tree where something is known about it. A nil *pins knows nothing.
type pins struct {
	// entry is the change to this very value. Its path and digest are filled in at the end.
	entry *pin
	// drift is set instead where somebody other than Terraform changed the value in this write.
	drift  *drift
	fields map[string]*pins
	listPins
}

type listPins struct {
	elements map[int]*pins
	// removed are elements that the list no longer has. They go when an added
	// element goes: it may have stood in for one of them, and then its loss is drift.
	removed    []*pin
	order      *pin
	orderDrift *orderDrift
}

// pin is an entry in the making.
type pin struct {
	record.Entry
	// step selected a removed element.
	step record.Step
	// fresh is true if this write made the change.
	fresh bool
}

// drift keeps webhooks from vouching for a value that they only touched up, and
// remembers the former state in case they restore it.
type drift struct {
	value any
	pins  *pins
}

type orderDrift struct {
	sum   string
	order *pin
}

func (p *pins) field(name string) *pins {
	if p == nil {
		return nil
	}
	return p.fields[name]
}

func (p *pins) list() listPins {
	if p == nil {
		return listPins{}
	}
	return p.listPins
}

func (p *pins) isAdded() bool { return p != nil && p.entry != nil && p.entry.Op == record.Added }

func (p *pins) holdsDrift() bool {
	return p != nil && (p.drift != nil || slices.ContainsFunc(slices.Collect(maps.Values(p.fields)), (*pins).holdsDrift) ||
		slices.ContainsFunc(slices.Collect(maps.Values(p.elements)), (*pins).holdsDrift))
}

// at returns the pins of a location, making them as needed.
func (p *pins) at(location record.Location) *pins {
	for _, position := range location {
		if position.Index == record.NoIndex {
			p = ensure(&p.fields, position.Field)
		} else {
			p = ensure(&p.elements, position.Index)
		}
	}
	return p
}

func ensure[K comparable](children *map[K]*pins, key K) *pins {
	if *children == nil {
		*children = map[K]*pins{}
	}
	if (*children)[key] == nil {
		(*children)[key] = &pins{}
	}
	return (*children)[key]
}

// pinEntries pins the entries that still hold in the old object. The others
// were overtaken by a write that the recorder did not see.
func pinEntries(entries []record.Entry, subject record.Subject, old map[string]any, key []byte) *pins {
	root := &pins{}
	locator := record.NewLocator(old)
	var unsettled []record.Location
	for _, f := range (record.Record{Entries: entries}).Check(old, nil) {
		holds := f.State == record.Matches
		if f.State == record.Sealed {
			_, value := locator.Locate(f.Path)
			holds = !strings.HasPrefix(f.Seal, sealPrefix(key)) || f.Seal == seal(key, subject, f.Path, value)
		}
		last, p := f.Path.Last(), &pin{Entry: f.Entry}
		switch {
		case !holds:
			if f.Op == record.Added && last.IsElement() && len(f.Location) >= len(f.Path)-1 {
				unsettled = append(unsettled, f.Location[:len(f.Path)-1])
			}
		case f.Op == record.Reordered:
			root.at(f.Location).order = p
		case f.Op == record.Removed && last.IsElement():
			list := root.at(f.Location)
			p.step, list.removed = last, append(list.removed, p)
		default:
			root.at(f.Location).entry = p
		}
	}
	for _, location := range unsettled {
		root.at(location).removed = nil
	}
	return root
}

// collector turns pins into entries that describe the admitted object.
type collector struct {
	subject record.Subject
	key     []byte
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
	taken := map[record.Step]bool{}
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
		for repeat := 1; !isFree(step); repeat++ {
			step = record.Step{Key: record.ByContent, Value: sum + ":" + strconv.Itoa(repeat)}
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
		e.Seal = seal(c.key, c.subject, path, value)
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
