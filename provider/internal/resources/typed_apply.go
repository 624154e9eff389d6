package resources

import (
	"reflect"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/provider/internal/typed"
	"github.com/hooktrail/hooktrail/provider/internal/wire"
	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/record/overlay"
)

func (h typedHandler) apply(c *call, request wire.Message) error {
	var prior, planned, config cty.Value
	err := c.values(request, map[wire.Field]*cty.Value{
		wire.ApplyPriorState: &prior, wire.ApplyPlannedState: &planned, wire.ApplyConfig: &config,
	})
	if err != nil || planned.IsNull() {
		return err
	}
	var token *tokenSecret
	if prior.IsNull() {
		token = h.watchToken(c, planned)
		err = c.forward(request)
	} else {
		err = h.update(c, request, prior, planned)
	}
	if err != nil || c.refused {
		return err
	}
	result, err := c.state()
	if err == nil {
		err = c.keepNote(note{})
	}
	if err != nil {
		return err
	}
	if token != nil {
		token.explain(c, result)
	}
	if result.IsNull() {
		return nil
	}

	// The provider keeps the record out of an apply's result, so it takes another read.
	returned, err := c.refresh(c.typeName, c.schema, askingForRecord(result), c.response.Get(wire.ApplyNewPrivate))
	if err != nil || returned.IsNull() {
		return nil // The apply stands, and the next refresh reports what is wrong.
	}
	intent, references := planned, []cty.Value{cty.UnknownAsNull(planned), config}
	if c.errors() != "" && !prior.IsNull() {
		intent, references = prior, []cty.Value{prior, cty.UnknownAsNull(planned)}
	}
	o := h.observe(c, returned, references[0])
	if len(o.findings) == 0 {
		return nil
	}
	n := note{Record: o.text, Secrets: watchSecrets(o, nil), Configured: h.overruled(o, config, planned)}
	state, hidden := h.hide(o, intent, references...)
	c.tally.add(o.subject, hidden)
	if err = c.setState(state); err != nil {
		return err
	}
	return c.keepNote(n)
}

// overruled lists the injected values that the configuration has too, and the removals
// of what it no longer has. A change to these in the configuration is a real one.
func (h typedHandler) overruled(o observation, config, planned cty.Value) []string {
	wanted := h.Object(config)
	hidden := overlay.Undo(o.object, o.findings, overlay.Options{
		View: h.Sees, Intent: wanted, References: []map[string]any{wanted, h.Object(planned)},
	}).Hidden
	explained := make(map[string]bool, len(hidden))
	for _, entry := range hidden {
		explained[entry.ID()] = true
	}
	var ids []string
	inConfig := record.NewLocator(wanted)
	for _, f := range o.findings {
		_, configured := inConfig.Locate(f.Path)
		if (configured != nil || f.Op != record.Changed) && f.State != record.Differs && f.State != record.Unseen && !explained[f.ID()] {
			ids = append(ids, f.ID())
		}
	}
	return ids
}

// update sends an update with the hidden changes put back into both states.
// Without them the provider would replace whole maps and lists, and address
// elements by the wrong index.
func (h typedHandler) update(c *call, request wire.Message, prior, planned cty.Value) error {
	planned = withCounters(planned, func(name string, _ cty.Value) cty.Value { return typed.Metadata(prior, name) })
	o, err := h.observeWhole(c, prior)
	if err != nil {
		c.refuse(request, err)
		return nil
	}
	before, after := h.Object(prior), h.Object(planned)
	lifted := overlay.Undo(o.object, o.findings, overlay.Options{View: h.Sees, Intent: before, References: []map[string]any{before}})
	keep := func(change record.Finding) bool {
		// Lists keep the shape that they have in the cluster, because patches go by position.
		isShape := change.Op == record.Added || change.Op == record.Reordered || change.Path.Last().IsElement()
		part := change.Path[0].Field
		return isShape || change.By == record.Controller || change.Op == record.Removed && reflect.DeepEqual(before[part], after[part])
	}
	withHidden := func(state cty.Value, object map[string]any, keep overlay.Keep) cty.Value {
		if len(lifted.Hidden) == 0 {
			return state
		}
		return h.State(typed.Pad(lifted.Redo(object, keep), object, lifted.Hidden), state, o.state)
	}
	return c.applyKeeping(lifted.Hidden, keep, func(keep overlay.Keep) (wire.Message, error) {
		// A patch fails on a field that the prior state has and the object has not.
		inPrior := func(change record.Finding) bool { return change.Op == record.Removed || keep(change) }
		from, to := withHidden(prior, before, inPrior), withHidden(planned, after, keep)
		if len(o.findings) > 0 {
			from = h.BlankShifted(from, to)
		}
		return c.withValues(request, map[wire.Field]cty.Value{wire.ApplyPriorState: from, wire.ApplyPlannedState: to})
	})
}

// observeWhole reads a resource with the injected labels and annotations that
// the provider would leave out, such as those under kubernetes.io.
func (h typedHandler) observeWhole(c *call, prior cty.Value) (observation, error) {
	observe := func(asking cty.Value) (observation, error) {
		returned, err := c.refresh(c.typeName, c.schema, askingForRecord(asking), nil)
		if err != nil || returned.IsNull() {
			return observation{}, err
		}
		return h.observe(c, returned, prior), nil
	}
	o, err := observe(prior)
	asking := prior
	for _, f := range o.findings {
		isKey := len(f.Path) == 3 && f.Path[0].Field == "metadata" && slices.Contains([]string{"labels", "annotations"}, f.Path[1].Field)
		if isKey && f.Op == record.Added && f.State == record.Differs {
			asking = typed.WithKeys(asking, f.Path[1].Field, f.Path[2].Field)
		}
	}
	if asking.RawEquals(prior) {
		return o, err
	}
	return observe(asking)
}
