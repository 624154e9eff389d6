package manifest

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

// Conform returns the planned object with its unknown values taken from the
// result, which is all that Terraform accepts from an apply. It also returns
// where the result contradicts the plan.
func (s Schema) Conform(planned, result cty.Value) (cty.Value, []record.Path) {
	var c conformer
	return c.value(s, planned, result, nil), c.contradictions
}

// Settled reports whether a planned object says nothing new: it differs from the
// prior one only in how it spells what is not set.
func (s Schema) Settled(planned, prior cty.Value) bool {
	c := conformer{unknownIsUnset: true}
	c.value(s, planned, prior, nil)
	return len(c.contradictions) == 0
}

type conformer struct {
	unknownIsUnset bool
	contradictions []record.Path
}

func (c *conformer) contradict(path record.Path) {
	c.contradictions = append(c.contradictions, slices.Clone(path))
}

func (c *conformer) value(s Schema, planned, result cty.Value, path record.Path) cty.Value {
	switch of := planned.Type(); {
	case !planned.IsKnown():
		if c.unknownIsUnset && read(result) != nil {
			c.contradict(path)
		}
		if result = convertTo(result, of); of.HasDynamicTypes() || result.Type().Equals(of) {
			return result
		}
		return cty.NullVal(of)
	case !planned.IsNull() && isKeyed(of):
		return c.object(s, planned, result, path)
	case !planned.IsNull() && isSequence(of):
		return c.list(s, planned, result, path)
	}
	// The provider has given both values their types, so false and "false" differ only where the cluster tells them apart.
	if !jsondiff.Equal(read(planned), read(result)) {
		c.contradict(path)
	}
	return planned
}

func (c *conformer) object(s Schema, planned, result cty.Value, path record.Path) cty.Value {
	fields, have := children(planned), children(result)
	if len(fields) == 0 && read(result) == nil && (result.IsNull() || !isKeyed(result.Type())) {
		c.contradict(path)
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		child, found := have[name]
		if !found {
			child = absent
		}
		fields[name] = c.value(s.member(name), fields[name], child, append(path, record.Step{Field: name}))
	}
	for _, name := range slices.Sorted(maps.Keys(have)) {
		if _, isPlanned := fields[name]; !isPlanned && read(have[name]) != nil {
			c.contradict(append(path, record.Step{Field: name}))
		}
	}
	return keyed(planned.Type(), fields)
}

func (c *conformer) list(s Schema, planned, result cty.Value, path record.Path) cty.Value {
	list, have := elements(planned), elements(result)
	want, _ := read(planned).([]any)
	has, isList := read(result).([]any)
	origins := jsondiff.Align(s.API, has, want)
	if isList && len(have) == len(list) {
		for i := range origins {
			origins[i] = i
		}
	} else {
		c.contradict(path)
	}
	steps := record.Steps(path.Last().Field, want)
	for i, origin := range origins {
		if origin == record.NoIndex {
			list[i] = cty.UnknownAsNull(list[i])
		} else {
			list[i] = c.value(s.element(), list[i], have[origin], append(path, steps[i]))
		}
	}
	return sequence(planned.Type(), list)
}
