// Package repairs has the cures for faults of the provider that have nothing to do with webhooks.
package repairs

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/typed"
)

// The provider plans resource_version and generation as unchanged, though the API server moves them on every update.

// WithUnknownCounters plans both as unknown.
func WithUnknownCounters(planned cty.Value) cty.Value {
	return withCounters(planned, func(_ string, was cty.Value) cty.Value { return cty.UnknownVal(was.Type()) })
}

// WithCountersOf gives the provider back the plan that it made.
func WithCountersOf(prior, planned cty.Value) cty.Value {
	return withCounters(planned, func(name string, _ cty.Value) cty.Value { return typed.Metadata(prior, name) })
}

func withCounters(state cty.Value, replace func(name string, was cty.Value) cty.Value) cty.Value {
	for _, name := range []string{"resource_version", "generation"} {
		if was := typed.Metadata(state, name); was.Type() != cty.DynamicPseudoType {
			state = typed.WithMetadata(state, name, replace(name, was))
		}
	}
	return state
}
