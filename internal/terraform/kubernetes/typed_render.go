package kubernetes

import (
	"errors"
	"maps"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/typed"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/update"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
)

// render returns the provider's own JSON for a state. It has the provider create an
// object under a name that the API proxy never lets through.
func (h typedHandler) render(c *call, o *object, state, config cty.Value) (map[string]any, error) {
	// That resource creates nothing, and has only attributes that the mapping spells exactly.
	if c.typeName == "kubernetes_default_service_account" || c.typeName == "kubernetes_default_service_account_v1" {
		object := map[string]any{}
		maps.Copy(object, h.Object(cty.UnknownAsNull(state)))
		object["apiVersion"], object["kind"] = o.subject.APIVersion, o.subject.Kind
		return object, nil
	}
	name, written, release := o.proxy.Capture()
	defer release()
	request, err := c.newRequest(map[wire.Field]cty.Value{
		wire.ApplyPriorState:   cty.NullVal(c.schema.Type),
		wire.ApplyPlannedState: typed.With(typed.WithMetadata(state, "name", cty.StringVal(name)), "id", cty.UnknownVal(cty.String)),
		wire.ApplyConfig:       cty.UnknownAsNull(config),
	})
	if err != nil {
		return nil, err
	}
	if _, err := c.provider.Call(c.ctx, wire.Apply, request); err != nil {
		return nil, err
	}
	creation, found := written()
	if !found {
		return nil, errors.New("the provider makes no object of these values")
	}
	object, err := creation.Object()
	if err != nil {
		return nil, err
	}
	return withMetadata(object, "name", o.ref.Name), nil
}

// withRendering completes an update from one state to another. The provider renders each at most once.
func (h typedHandler) withRendering(c *call, o *object, u update.Update, prior, planned, config cty.Value) (update.Update, update.PatchWriter) {
	u.Applied = sync.OnceValues(func() (map[string]any, error) { return h.render(c, o, prior, config) })
	writer := update.PatchWriter{Planned: sync.OnceValues(func() (map[string]any, error) { return h.render(c, o, planned, config) })}
	u.Writer = writer
	return u, writer
}

// renderConfiguration returns the JSON with which the provider would create the resource today.
func (h typedHandler) renderConfiguration(c *call, o *object, prior, config cty.Value) (map[string]any, error) {
	config = typed.KnownOrPrior(config, prior, config)
	planned, err := h.planCreation(c, config)
	if err != nil {
		return nil, err
	}
	return h.render(c, o, planned, config)
}

// planCreation returns the state that the provider would plan for a new resource.
func (typedHandler) planCreation(c *call, config cty.Value) (cty.Value, error) {
	request, err := c.newRequest(map[wire.Field]cty.Value{
		wire.PlanPriorState: cty.NullVal(c.schema.Type), wire.PlanProposedState: config, wire.PlanConfig: config,
	})
	if err != nil {
		return cty.NilVal, err
	}
	planned, err := c.ask(wire.Plan, c.schema, request)
	if err != nil {
		return cty.NilVal, errors.New("the provider cannot plan a new object with these values") // Its own words may quote one.
	}
	return planned, nil
}
