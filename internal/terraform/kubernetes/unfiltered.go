package kubernetes

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/typed"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
	"github.com/hooktrail/hooktrail/internal/terraform/summary"
	"github.com/hooktrail/hooktrail/record"
)

// unsupportedHandler serves the resource types whose state hooktrail cannot relate to an object.
type unsupportedHandler struct{ typeName string }

func (unsupportedHandler) read(c *call) error {
	c.unfilteredBecause = "hooktrail does not filter this resource type"
	return nil
}

func (h unsupportedHandler) plan(c *call) error {
	if c.isNull(wire.PlanPriorState) {
		return nil
	}
	return h.read(c)
}

func (unsupportedHandler) apply(*call) error { return nil }

func (h unsupportedHandler) subject(state cty.Value) record.Subject {
	var subject record.Subject
	subject.APIVersion, subject.Kind = typed.KindOf(h.typeName).ToAPIVersionAndKind()
	if state.Type().HasAttribute("metadata") {
		subject.Name, subject.Namespace = typed.Text(typed.Metadata(state, "name")), typed.Text(typed.Metadata(state, "namespace"))
	}
	return subject
}

// stateFields lists the fields of each request that may hold a state, the better one first.
var stateFields = map[string][]wire.Field{
	wire.Read:  {wire.ReadCurrentState},
	wire.Plan:  {wire.PlanPriorState, wire.PlanProposedState},
	wire.Apply: {wire.ApplyPriorState, wire.ApplyPlannedState},
}

// foundUnfiltered names the resource in the summary. One whose state cannot be read goes by its type alone.
func (c *call) foundUnfiltered(h handler) {
	var subject record.Subject
	_ = plugin.Recovering(func() error { // The resource has its warning already.
		for _, field := range stateFields[c.method] {
			if state, err := c.request.Value(field, c.schema.Type); err == nil && !state.IsNull() {
				subject = h.subject(state)
				break
			}
		}
		return nil
	})
	c.found(subject, summary.Resource{Unfiltered: c.unfilteredBecause})
}
