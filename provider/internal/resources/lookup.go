package resources

import (
	"errors"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/provider/internal/manifest"
	"github.com/hooktrail/hooktrail/provider/internal/typed"
	"github.com/hooktrail/hooktrail/provider/internal/wire"
	"github.com/hooktrail/hooktrail/record"
)

// The relay has no credentials, so whatever it needs to know it asks the provider.

// refresh reads a resource of any type. The result is null if the object is gone.
func (c *call) refresh(typeName string, schema *wire.Block, state cty.Value, private wire.Message) (cty.Value, error) {
	request, err := wire.Message{}.Append(wire.TypeName, []byte(typeName)).
		With(wire.ReadPrivate, private).WithValue(wire.ReadCurrentState, state, schema.Type)
	if err != nil {
		return cty.NilVal, err
	}
	response, err := c.provider.Call(c.ctx, wire.Read, request)
	if err != nil {
		return cty.NilVal, err
	}
	if text := response.Errors(wire.ReadDiagnostics); text != "" {
		return cty.NilVal, errors.New(text)
	}
	return response.Value(wire.ReadNewState, schema.Type)
}

// wholeObject returns an object with its managedFields, which no resource shows
// but the generic data source does. That needs the right to list CRDs, and for a
// custom resource a schema that declares metadata.
func (c *call) wholeObject(subject record.Subject) (map[string]any, error) {
	const source = "kubernetes_resource"
	schemas, err := c.provider.Schemas()
	if err != nil {
		return nil, err
	}
	schema, err := schemas.DataSource(source)
	if err != nil {
		return nil, err
	}
	config := typed.With(typed.With(typed.Null(schema.Type), "api_version", cty.StringVal(subject.APIVersion)), "kind", cty.StringVal(subject.Kind))
	config = typed.WithMetadata(typed.WithMetadata(config, "name", cty.StringVal(subject.Name)), "namespace", cty.StringVal(subject.Namespace))
	request, err := wire.Message{}.Append(wire.TypeName, []byte(source)).WithValue(wire.DataConfig, config, schema.Type)
	if err != nil {
		return nil, err
	}
	response, err := c.provider.Call(c.ctx, wire.ReadDataSource, request)
	if err != nil {
		return nil, err
	}
	state, err := response.Value(wire.DataState, schema.Type)
	if err != nil || state.IsNull() || manifest.Object(state.GetAttr("object"))["metadata"] == nil {
		return nil, errors.Join(err, errors.New("the object's metadata cannot be read"))
	}
	return manifest.Object(state.GetAttr("object")), nil
}
