package typed

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/provider/internal/wire"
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
