package webhook

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/hooktrail/hooktrail/record"
)

// A snapshot that is too large has its largest objects and lists folded into digests.
// Webhooks seldom touch those, so the record hook finds them again in what it is sent.

const (
	// foldPrefix starts no string of a snapshot: [record.Abridge] replaces those that begin with NUL.
	foldPrefix = "\x00:"
	foldSize   = 26
)

func foldOf(value any) string {
	sum := sha256.New()
	_ = json.MarshalWrite(sum, value, append(slices.Clip(lenient), json.Deterministic(true))...) // It was decoded from JSON.
	return foldPrefix + base64.RawURLEncoding.EncodeToString(sum.Sum(nil)[:12])
}

func isFold(value any) bool {
	text, _ := value.(string)
	return strings.HasPrefix(text, foldPrefix)
}

// measured is a value with the approximate length of its JSON.
type measured struct {
	value any
	// name or index is the value's place in its parent.
	name  string
	index int
	// whole is its length unfolded, and opened with all its fields folded.
	whole, opened int
	children      []*measured
}

func measure(value any) *measured {
	m := &measured{value: value, whole: 2, opened: 2}
	switch v := value.(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			child := measure(v[name])
			child.name = name
			m.add(child, len(name)+4)
		}
	case []any:
		for i, element := range v {
			child := measure(element)
			child.index = i
			m.add(child, 1)
		}
	default:
		text, _ := record.ScalarText(value)
		m.whole, m.opened = len(text)+2, len(text)+2
	}
	return m
}

func (m *measured) add(child *measured, overhead int) {
	m.children, m.whole, m.opened = append(m.children, child), m.whole+overhead+child.whole, m.opened+overhead+m.least(child)
}

// least is the shortest form of a child. An element is not folded by itself, since it must be found by its key.
func (m *measured) least(child *measured) int {
	if _, isObject := m.value.(map[string]any); isObject && len(child.children) > 0 {
		return min(child.whole, foldSize)
	}
	return child.opened
}

// within returns the value in about budget bytes, and how many it takes. The small
// children get what they need, and the large ones share the rest.
//
//	{labels: {app: web}, schema: {…80 KiB…}}  →  {labels: {app: web}, schema: "\x00:Qm9…"}
func (m *measured) within(budget int) (folded any, length int) {
	switch {
	case m.whole <= budget:
		return m.value, m.whole
	case m.opened > budget:
		return foldOf(m.value), foldSize
	}
	children := slices.SortedStableFunc(slices.Values(m.children), func(a, b *measured) int { return cmp.Compare(a.whole, b.whole) })
	_, isList := m.value.([]any)
	object, list, spare := map[string]any{}, make([]any, len(children)), budget-m.opened
	for i, child := range children {
		least := m.least(child)
		value, used := child.within(least + spare/(len(children)-i))
		if spare -= used - least; isList {
			list[child.index] = value
		} else {
			object[child.name] = value
		}
	}
	if isList {
		return list, budget - spare
	}
	return object, budget - spare
}

// unfold replaces each fold by the value in its place that has its digest. Where no version
// has that, a webhook has changed the value, and the first version's stands in for it.
func unfold(folded any, versions ...any) any {
	within := func(descend func(version any) any) []any {
		nested := make([]any, len(versions))
		for i, version := range versions {
			nested[i] = descend(version)
		}
		return nested
	}
	switch v := folded.(type) {
	case map[string]any:
		object := make(map[string]any, len(v))
		for name, child := range v {
			if child = unfold(child, within(func(version any) any { return asObject(version)[name] })...); child != nil {
				object[name] = child
			}
		}
		return object
	case []any:
		if !hasFold(v) {
			return v
		}
		counterparts := within(func(version any) any { return pairedWith(v, asList(version)) })
		list := make([]any, len(v))
		for i, element := range v {
			nested := make([]any, len(versions))
			for j := range nested {
				nested[j] = asList(counterparts[j])[i]
			}
			list[i] = unfold(element, nested...)
		}
		return list
	}
	if !isFold(folded) {
		return folded
	}
	return versions[max(0, slices.IndexFunc(versions, func(version any) bool { return version != nil && foldOf(version) == folded }))]
}

// pairedWith returns for each folded element the one with its name in a version of the list. An element
// that goes by its content has no name while that is folded, so its position has to do. The fold's digest confirms it.
func pairedWith(folded, version []any) []any {
	paired, locator := make([]any, len(folded)), record.NewLocator(version)
	for i, step := range record.Steps("", folded) {
		if _, paired[i] = locator.Locate(record.Path{step}); paired[i] == nil && step.Key == record.ByContent && i < len(version) {
			paired[i] = version[i]
		}
	}
	return paired
}

func hasFold(value any) bool {
	for _, child := range asObject(value) {
		if hasFold(child) {
			return true
		}
	}
	return isFold(value) || slices.ContainsFunc(asList(value), hasFold)
}
