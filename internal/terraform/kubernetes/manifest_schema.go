package kubernetes

import (
	"errors"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/injection"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/manifest"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/typed"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
)

// kindSchema is the schema of one kind on one API proxy, once the provider has given it.
type kindSchema struct {
	mutex  sync.Mutex
	schema *manifest.Schema
}

// schemaOf returns the type that the provider gives to an object's kind. State cannot tell:
// there, a free-form object looks like one whose fields are declared.
func (c *call) schemaOf(o *object, state cty.Value) (manifest.Schema, error) {
	stored, _ := c.filter.schemas.LoadOrStore(o.kindKey(), &kindSchema{})
	kind, _ := stored.(*kindSchema)
	kind.mutex.Lock()
	defer kind.mutex.Unlock()
	if kind.schema == nil {
		schema, err := c.askForSchema(o, state)
		if err != nil {
			return manifest.Schema{}, err
		}
		kind.schema = &schema
	}
	return *kind.schema, nil
}

// hasNoSchema is in the provider's warning about a custom resource that is free-form as a whole.
const hasNoSchema = "does not have an associated OpenAPI schema"

// askForSchema has the provider plan a new object that has only a name. It then plans each declared field as unknown.
func (c *call) askForSchema(o *object, state cty.Value) (manifest.Schema, error) {
	// For a kind without a schema the provider sends a dry run, which this name keeps from the cluster.
	name, _, release := o.proxy.Capture()
	defer release()
	metadata := map[string]cty.Value{"name": cty.StringVal(name)}
	if o.ref.Namespace != "" {
		metadata["namespace"] = cty.StringVal(o.ref.Namespace)
	}
	config := typed.With(typed.With(state, "object", cty.NullVal(cty.DynamicPseudoType)), "manifest", cty.ObjectVal(map[string]cty.Value{
		"apiVersion": cty.StringVal(o.subject.APIVersion), "kind": cty.StringVal(o.subject.Kind), "metadata": cty.ObjectVal(metadata),
	}))
	config = typed.With(config, "computed_fields", cty.ListValEmpty(cty.String))
	request, err := c.newRequest(map[wire.Field]cty.Value{
		wire.PlanPriorState: cty.NullVal(c.schema.Type), wire.PlanProposedState: config, wire.PlanConfig: config,
	})
	if err != nil {
		return manifest.Schema{}, err
	}
	api := injection.Resource{Cluster: c.lookups(o)}.SchemaOf(map[string]any{"apiVersion": o.subject.APIVersion, "kind": o.subject.Kind})
	response, err := c.provider.Call(c.ctx, wire.Plan, request)
	switch {
	case err != nil:
		return manifest.Schema{}, err
	case strings.Contains(response.Diagnostics(wire.PlanDiagnostics), hasNoSchema):
		return manifest.SchemaOf(cty.DynamicVal, api), nil
	case response.Errors(wire.PlanDiagnostics) != "":
		return manifest.Schema{}, errors.New("the provider has no schema for the kind: " + strings.TrimSpace(response.Errors(wire.PlanDiagnostics)))
	}
	planned, err := response.Value(wire.PlanPlannedState, c.schema.Type)
	if err != nil {
		return manifest.Schema{}, err
	}
	return manifest.SchemaOf(planned.GetAttr("object"), api), nil
}
