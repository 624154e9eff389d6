package kubernetes

import (
	"bytes"
	"context"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/terraform/plugin"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
	"github.com/hooktrail/hooktrail/record"
)

// readDataSource takes the record out of a data source, so that no configuration copies it
// or changes with it. Injections stay: a data source is meant to show the live object.
func readDataSource(ctx context.Context, provider plugin.Provider, request wire.Message) (wire.Message, error) {
	response, err := provider.Call(ctx, wire.ReadDataSource, request)
	if err != nil || !bytes.Contains(response.Get(wire.DataState), []byte(record.Annotation)) {
		return response, err
	}
	var filtered wire.Message
	if err = plugin.Recovering(func() (err error) {
		filtered, err = withoutRecords(provider, string(request.Get(wire.TypeName)), response)
		return err
	}); err != nil {
		return response.Append(wire.DataDiagnostics, wire.Diagnostic(wire.Warning, "hooktrail could not filter this data source",
			"It is shown as the provider reports it. The cause: "+err.Error())), nil
	}
	return filtered, nil
}

func withoutRecords(provider plugin.Provider, typeName string, response wire.Message) (wire.Message, error) {
	schemas, err := provider.Schemas()
	if err != nil {
		return nil, err
	}
	schema, err := schemas.DataSource(typeName)
	if err != nil {
		return nil, err
	}
	state, err := response.Value(wire.DataState, schema.Type)
	if err != nil {
		return nil, err
	}
	if state, err = cty.Transform(state, withoutRecord); err != nil {
		return nil, err
	}
	return response.WithValue(wire.DataState, state, schema.Type)
}

// withoutRecord leaves an empty map where the record was the only key, on which a configuration's lookups keep working.
func withoutRecord(path cty.Path, value cty.Value) (cty.Value, error) {
	isKeyed := value.Type().IsMapType() || value.Type().IsObjectType()
	if !isKeyed || len(path) == 0 || path[len(path)-1] != (cty.GetAttrStep{Name: "annotations"}) || value.IsNull() || !value.IsKnown() {
		return value, nil
	}
	annotations := value.AsValueMap()
	delete(annotations, record.Annotation)
	switch {
	case value.Type().IsObjectType():
		return cty.ObjectVal(annotations), nil
	case len(annotations) == 0:
		return cty.MapValEmpty(value.Type().ElementType()), nil
	}
	return cty.MapVal(annotations), nil
}
