package typed

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/record"
)

// BlankShifted returns a prior state in which each list element is blank if the
// planned state has another element in its position. The provider fills unset
// computed attributes from the same position in the prior state, and would give
// a new container the resources of the sidecar that used to stand there.
func (m *Mapping) BlankShifted(prior, planned cty.Value) cty.Value {
	return m.root.blankShiftedIn(prior, planned)
}

func (n *node) blankShiftedIn(prior, planned cty.Value) cty.Value {
	if prior.IsNull() || planned.IsNull() || !planned.IsKnown() {
		return prior
	}
	attributes := prior.AsValueMap()
	for name, child := range n.children {
		if child.scalar == nil && child.ctyType.IsListType() {
			attributes[name] = child.blankShifted(attributes[name], planned.GetAttr(name))
		}
	}
	return cty.ObjectVal(attributes)
}

func (n *node) blankShifted(prior, planned cty.Value) cty.Value {
	was, is := Blocks(prior), Blocks(planned)
	if len(was) == 0 || len(is) == 0 {
		return prior
	}
	origins := []int{0}
	if n.repeated {
		before, _ := n.read(prior).([]any)
		after, _ := n.read(planned).([]any)
		origins = record.Align(before, after)
	}
	for i := range min(len(was), len(origins)) {
		if origins[i] == i {
			was[i] = n.blankShiftedIn(was[i], is[i])
		} else {
			was[i] = n.blankBlock()
		}
	}
	return cty.ListVal(was)
}
