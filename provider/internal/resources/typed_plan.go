package resources

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/provider/internal/typed"
	"github.com/hooktrail/hooktrail/provider/internal/wire"
	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/record/overlay"
)

func (h typedHandler) plan(c *call, request wire.Message) error {
	if changed, err := c.forwardPlan(request); !changed {
		return err
	}
	var prior, config cty.Value
	if err := c.values(request, map[wire.Field]*cty.Value{wire.PlanPriorState: &prior, wire.PlanConfig: &config}); err != nil {
		return err
	}
	planned, err := c.state()
	if err != nil || prior.IsNull() || planned.IsNull() || planned.RawEquals(prior) {
		return err
	}

	n := noteIn(request.Get(wire.PlanPriorPrivate))
	before := h.Object(prior)
	entries := c.entriesOf(n.Record, h.Subject(before))
	if h.isWebhookConfiguration() {
		entries = c.injectedBundles(h.Subject(before), before, h.Object(config))
	}
	entries = slices.DeleteFunc(entries, func(e record.Entry) bool {
		// Without a digest of what was replaced, a new value in the configuration would pass for it.
		return slices.Contains(n.Configured, e.ID()) || e.Op != record.Added && e.Was == ""
	})
	if len(entries) > 0 {
		if planned, err = h.replan(c, request, entries, prior, config, planned); err != nil || c.errors() != "" {
			return err
		}
	}
	if !planned.RawEquals(prior) && c.response.Get(wire.PlanRequiresReplace) == nil {
		if err = c.keepNote(note{Planned: true}); err != nil {
			return err
		}
		h.warnOfLoss(c, entries, before, h.Object(planned))
		if c.options.RepairResourceVersion {
			planned = withCounters(planned, func(_ string, was cty.Value) cty.Value { return cty.UnknownVal(was.Type()) })
		}
	}
	return c.setState(planned)
}

// replan settles what a refresh had to leave open, now that the configuration is
// known. It plans from the state that a filtered apply would have left, and then
// carries over the injections that the real state has, so that they show no change.
func (h typedHandler) replan(c *call, request wire.Message, entries []record.Entry, prior, config, planned cty.Value) (cty.Value, error) {
	before, wanted := h.Object(prior), h.Object(config)
	leftovers := overlay.Undo(before, check(entries, before, h.Sees), overlay.Options{
		View: h.Sees, Intent: wanted, References: []map[string]any{h.Object(planned)},
	})
	unaltered := h.State(leftovers.Visible, prior, cty.UnknownAsNull(planned))
	base := h.State(withTakenOver(leftovers.Visible, wanted, entries), unaltered, config)
	if base.RawEquals(prior) {
		return planned, nil
	}
	request, err := c.withValues(request, map[wire.Field]cty.Value{
		wire.PlanPriorState: base, wire.PlanProposedState: typed.Propose(c.schema, base, config),
	})
	if err != nil {
		return planned, err
	}
	if planned, err = c.forwardForState(request); err != nil || planned.IsNull() {
		return planned, err
	}
	c.tally.add(h.Subject(before), leftovers.Hidden)
	if planned.RawEquals(unaltered) {
		return prior, nil
	}
	return h.State(leftovers.Redo(h.Object(planned), overlay.KeepAll), planned, prior), nil
}

// withTakenOver adds the hidden scalars that the configuration now sets to the
// value that they have. The object does not change by that, so it must not be replaced.
func withTakenOver(visible, wanted map[string]any, entries []record.Entry) map[string]any {
	takenOver := slices.DeleteFunc(check(entries, wanted, nil), func(f record.Finding) bool {
		return f.Op != record.Added || f.State != record.Matches || !f.Fields.IsZero() || f.Path.Last().IsElement()
	})
	return overlay.Undo(wanted, takenOver, overlay.Options{}).Redo(visible, overlay.KeepAll)
}

// withCounters replaces the metadata attributes that the API server moves on every update.
func withCounters(state cty.Value, replace func(name string, was cty.Value) cty.Value) cty.Value {
	for _, name := range []string{"resource_version", "generation"} {
		if was := typed.Metadata(state, name); was.Type() != cty.DynamicPseudoType {
			state = typed.WithMetadata(state, name, replace(name, was))
		}
	}
	return state
}

// replacedWhole are the kinds that the provider updates with PUT.
var replacedWhole = []string{"CronJob", "Ingress", "IngressClass"}

// warnOfLoss names the injected fields that an update cannot send back.
func (h typedHandler) warnOfLoss(c *call, entries []record.Entry, before, after map[string]any) {
	var unseen []string
	for _, e := range entries {
		part := e.Path[0].Field
		sent := slices.Contains(replacedWhole, h.Kind.Kind) ||
			part != "metadata" && h.Kind.Kind != "Pod" && !reflect.DeepEqual(before[part], after[part])
		if sent {
			unseen = append(unseen, e.Unseen(h.Sees)...)
		}
	}
	if len(unseen) > 0 {
		c.warn("This update may lose injected fields of "+h.Subject(before).String(), fmt.Sprintf(
			"%s has no attribute that hooktrail can match to these fields, so it cannot send them back, and they stay only "+
				"if they are injected again. If an attribute of another name holds one, the plan shows it as a difference:\n\n  %s", c.typeName, strings.Join(unseen, "\n  ")))
	}
}
