package typed

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
)

// Propose merges a configuration with a prior state as Terraform does before it
// asks for a plan: computed attributes that are not configured keep their value,
// and list blocks pair up by position. Set blocks have none that matter here.
func Propose(schema *wire.Block, prior, config cty.Value) cty.Value {
	if prior.IsNull() || config.IsNull() || !config.IsKnown() {
		return config
	}
	attributes := config.AsValueMap()
	for name, attribute := range schema.Attributes {
		was, is := prior.GetAttr(name), attributes[name]
		switch {
		case attribute.Computed && is.IsNull():
			attributes[name] = was
		case attribute.Nested != nil && attribute.Type.IsListType() && len(Blocks(is)) > 0:
			blocks, priorBlocks := Blocks(is), Blocks(was)
			for i := range min(len(blocks), len(priorBlocks)) {
				blocks[i] = Propose(attribute.Nested, priorBlocks[i], blocks[i])
			}
			attributes[name] = cty.ListVal(blocks)
		}
	}
	return cty.ObjectVal(attributes)
}

// WithoutCarried returns a planned state without the computed attributes that [Propose] carries
// over, which may be another element's. Unlike the configuration, it has the provider's defaults.
func WithoutCarried(schema *wire.Block, planned, config cty.Value) cty.Value {
	if planned.IsNull() || !planned.IsKnown() || config.IsNull() || !config.IsKnown() {
		return config
	}
	attributes := planned.AsValueMap()
	for name, attribute := range schema.Attributes {
		configured := config.GetAttr(name)
		switch {
		case attribute.Computed && configured.IsNull():
			attributes[name] = configured
		case attribute.Nested != nil && attribute.Type.IsListType():
			blocks, plannedBlocks := Blocks(configured), Blocks(attributes[name])
			for i := range min(len(blocks), len(plannedBlocks)) {
				blocks[i] = WithoutCarried(attribute.Nested, plannedBlocks[i], blocks[i])
			}
			attributes[name] = sequence(attribute.Type, blocks)
		}
	}
	return cty.ObjectVal(attributes)
}
