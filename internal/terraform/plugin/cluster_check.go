package plugin

import (
	"context"
	"errors"
	"path"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/terraform/apiproxy"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/settings"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
	"github.com/hooktrail/hooktrail/record"
)

// directProvider starts a process with the user's settings and environment, and reads through one half of it.
//
// A provider keeps the cluster that its kubeconfig named when it was configured, and so does the API proxy.
// Once that file has changed, a new process can say nothing about either, and the API proxy goes unchecked.
func (p *pool) directProvider(request wire.Message, half settings.Half, kubeconfigsChanged func() bool) apiproxy.DirectProvider {
	return func(ctx context.Context) (apiproxy.Reader, func(), error) {
		on, err := p.fresh(ctx, inherited)
		if err != nil {
			return nil, nil, err
		}
		response, err := p.invoke(ctx, on, p.dialect.configure, request)
		if kubeconfigsChanged() {
			return cannotRead, func() { p.letGo(on) }, nil
		}
		if text := response.Errors(wire.ConfigureDiagnostics); err == nil && text != "" {
			err = errors.New(strings.TrimSpace(text))
		}
		if err != nil {
			p.letGo(on)
			return nil, nil, err
		}
		read := p.typedReader(on)
		if half == settings.Manifest {
			read = p.manifestReader(on)
		}
		return read, func() { p.letGo(on) }, nil
	}
}

func cannotRead(context.Context, record.Subject) (apiproxy.Reading, error) {
	return apiproxy.Reading{}, errors.ErrUnsupported
}

// typedReader refreshes a resource of which only the ID is known, as an import does.
func (p *pool) typedReader(on *process) apiproxy.Reader {
	return func(ctx context.Context, subject record.Subject) (apiproxy.Reading, error) {
		schemas, err := p.schemas()
		if err != nil {
			return apiproxy.Reading{}, err
		}
		name := typeNameOf(subject, schemas.ResourceNames())
		if name == "" {
			return apiproxy.Reading{}, errors.ErrUnsupported
		}
		schema, err := schemas.Resource(name)
		if err != nil {
			return apiproxy.Reading{}, err
		}
		state := sparse(schema.Type, map[string]cty.Value{"id": cty.StringVal(path.Join(subject.Namespace, subject.Name))})
		request, err := wire.Message{}.Append(wire.TypeName, []byte(name)).WithValue(wire.ReadCurrentState, state, schema.Type)
		if err != nil {
			return apiproxy.Reading{}, err
		}
		response, err := p.invoke(ctx, on, wire.Read, request)
		if failure := response.Errors(wire.ReadDiagnostics); err != nil || failure != "" {
			return apiproxy.Reading{Failure: failure}, err
		}
		state, err = response.Value(wire.ReadNewState, schema.Type)
		uid := textAt(state, cty.GetAttrPath("metadata").IndexInt(0).GetAttr("uid"))
		if err == nil && uid == "" && !state.IsNull() {
			// Some types, such as a CertificateSigningRequest's, never read their object.
			err = errors.ErrUnsupported
		}
		return apiproxy.Reading{UID: uid}, err
	}
}

// manifestReader reads the data source kubernetes_resource.
func (p *pool) manifestReader(on *process) apiproxy.Reader {
	return func(ctx context.Context, subject record.Subject) (apiproxy.Reading, error) {
		const name = "kubernetes_resource"
		schemas, err := p.schemas()
		if err != nil {
			return apiproxy.Reading{}, err
		}
		schema, err := schemas.DataSource(name)
		if err != nil {
			return apiproxy.Reading{}, errors.ErrUnsupported
		}
		metadata := sparse(schema.Attributes["metadata"].Nested.Type, map[string]cty.Value{
			"name": cty.StringVal(subject.Name), "namespace": cty.StringVal(subject.Namespace),
		})
		config := sparse(schema.Type, map[string]cty.Value{
			"api_version": cty.StringVal(subject.APIVersion), "kind": cty.StringVal(subject.Kind), "metadata": cty.ListVal([]cty.Value{metadata}),
		})
		request, err := wire.Message{}.Append(wire.TypeName, []byte(name)).WithValue(wire.DataConfig, config, schema.Type)
		if err != nil {
			return apiproxy.Reading{}, err
		}
		response, err := p.invoke(ctx, on, wire.ReadDataSource, request)
		if failure := response.Errors(wire.DataDiagnostics); err != nil || failure != "" {
			return apiproxy.Reading{Failure: failure}, err
		}
		state, err := response.Value(wire.DataState, schema.Type)
		return apiproxy.Reading{UID: textAt(state, cty.GetAttrPath("object").GetAttr("metadata").GetAttr("uid"))}, err
	}
}

// typeNameOf finds kubernetes_config_map_v1 for a v1 ConfigMap. It is "" if there is no such type.
func typeNameOf(subject record.Subject, names []string) string {
	wanted := "kubernetes" + strings.ToLower(subject.Kind) + path.Base(subject.APIVersion)
	for _, name := range names {
		if strings.ReplaceAll(name, "_", "") == wanted {
			return name
		}
	}
	return ""
}

// sparse returns an object that is null but for the given attributes.
func sparse(of cty.Type, given map[string]cty.Value) cty.Value {
	values := map[string]cty.Value{}
	for name, attribute := range of.AttributeTypes() {
		value, isGiven := given[name]
		if !isGiven {
			value = cty.NullVal(attribute)
		}
		values[name] = value
	}
	return cty.ObjectVal(values)
}

func textAt(value cty.Value, at cty.Path) string {
	found, err := at.Apply(value)
	if err != nil || found.IsNull() || !found.IsKnown() || found.Type() != cty.String {
		return ""
	}
	return found.AsString()
}
