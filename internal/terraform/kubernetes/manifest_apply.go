package kubernetes

import (
	"context"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/injection"
	"github.com/hooktrail/hooktrail/internal/terraform/apiproxy"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/manifest"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/typed"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/update"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
	"github.com/hooktrail/hooktrail/internal/terraform/summary"
)

func (h manifestHandler) apply(c *call) error {
	n := c.note()
	prior, planned, err := c.statesToApply(n)
	if err != nil || planned.IsNull() {
		return err
	}
	resource := h.resource(planned, n)
	o, err := c.reach(h.subject(planned), &resource)
	if o == nil {
		return err
	}
	schema, err := c.schemaOf(o, planned)
	if err != nil {
		return err
	}
	comparison := schema.Comparing(planned)
	resource.Configured, resource.Computed = comparison.Manifest, schema.DeclaresScalar
	request, err := c.withValues(map[wire.Field]cty.Value{wire.ApplyPriorState: prior, wire.ApplyPlannedState: planned})
	if err != nil {
		return err
	}
	w, err := c.forwardWriting(o, request, func(ctx context.Context, r apiproxy.Request) (map[string]any, injection.Memory, error) {
		writer, err := applyWriterOf(r)
		if err != nil {
			return nil, injection.Memory{}, err
		}
		if !prior.IsNull() {
			return manifestPlan{prior, planned, schema}.complete(c.update(o, resource, n), writer, writer.Body).Send(ctx, o)
		}
		result, err := o.Apply(ctx, writer.Body, update.ApplyOptions{Force: writer.Force})
		if err != nil {
			return nil, injection.Memory{}, err
		}
		memory, err := update.Remember(resource, writer.Body, result, nil)
		return result, memory, err
	})
	if err != nil || w.live == nil {
		return err
	}
	// After an error the provider returns no state, and Terraform keeps the prior one with its note.
	result, err := c.state()
	if err != nil || result.IsNull() {
		return err
	}
	resource.Memory = w.memory
	e := h.explain(resource, comparison.Manifest, schema, w.live)
	visible, hidden := h.hide(e, manifest.Object(result.GetAttr("object")), manifest.Object(planned.GetAttr("object")), comparison.Manifest, comparison)
	if err = h.noteHidden(c, note{}, e, hidden); err != nil {
		return err
	}
	return h.conform(c, planned, typed.With(result, "object", schema.Value(visible, result.GetAttr("object"))), comparison)
}

// applyWriterOf returns the writer of the provider's server-side apply.
func applyWriterOf(r apiproxy.Request) (update.ApplyWriter, error) {
	body, err := r.Object()
	return update.ApplyWriter{Body: body, Force: r.Query.Get("force") == "true"}, err
}

// conform answers with the planned object, which is all that Terraform accepts, and says where the result is another.
// An uncompared field belongs to the cluster, so a new value there gets no warning, and waits for the next refresh.
func (h manifestHandler) conform(c *call, planned, result cty.Value, comparison manifest.Comparison) error {
	plannedObject, resultObject := planned.GetAttr("object"), result.GetAttr("object")
	object, contradictions := comparison.Conform(plannedObject, resultObject)
	if len(contradictions) > 0 {
		compared := comparison.WithUncompared(manifest.Object(resultObject), manifest.Object(plannedObject))
		_, contradictions = comparison.Conform(plannedObject, comparison.Value(compared, resultObject))
	}
	if len(contradictions) > 0 {
		fields := make([]string, len(contradictions))
		for i, path := range contradictions {
			fields[i] = path.String()
		}
		c.warn(h.subject(planned).String()+" differs from the plan",
			"The cluster has other values than were planned, and admission did not make them. "+
				"The next plan shows them:"+summary.List(fields))
	}
	if c.note().Unfiltered != nil {
		shown, err := c.request.Value(wire.ApplyPlannedState, c.schema.Type)
		if err != nil {
			return err
		}
		object, _ = comparison.Conform(shown.GetAttr("object"), object)
	}
	return c.setState(typed.With(result, "object", object))
}
