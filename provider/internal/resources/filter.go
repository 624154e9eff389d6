// Package resources is what hooktrail does to the provider's reads, plans and
// applies: it hides what records explain, and repairs faults of the provider.
//
// Whatever goes wrong in here, the provider's own answer stands, with a warning.
// The one exception is an update of an object that cannot be read.
package resources

import (
	"bytes"
	"context"
	"fmt"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/provider/internal/relay"
	"github.com/hooktrail/hooktrail/provider/internal/typed"
	"github.com/hooktrail/hooktrail/provider/internal/wire"
)

// Options say how to treat one run.
type Options struct {
	// These switch on the cures for the provider's own faults.
	RepairResourceVersion, RepairFieldManager, RepairTokenAccount bool
	// PlainPlan is for applying a plan that was saved without hooktrail. Terraform
	// plans each change again before it applies it, and demands the same result.
	PlainPlan bool
}

// Filter serves one provider, and is safe for concurrent use.
type Filter struct {
	options Options
	tally   *Tally
	// types holds a func() *resourceType for each name, objectLocks a *sync.Mutex for each object.
	types, objectLocks sync.Map
	// configuredKeys is the set of [partKey]s that have been planned.
	configuredKeys sync.Map
}

// NewFilter returns a filter that counts what it hides in tally.
func NewFilter(options Options, tally *Tally) *Filter { return &Filter{options: options, tally: tally} }

// handler treats one family of resource types. If a step does not forward the
// request, it is forwarded as it came.
type handler interface {
	read(c *call, request wire.Message) error
	plan(c *call, request wire.Message) error
	apply(c *call, request wire.Message) error
}

type resourceType struct {
	schema  *wire.Block
	handler handler
}

func (f *Filter) resourceType(provider relay.Provider, name string) *resourceType {
	stored, _ := f.types.LoadOrStore(name, sync.OnceValue(func() *resourceType {
		schemas, err := provider.Schemas()
		if err != nil {
			return nil
		}
		schema, err := schemas.Resource(name)
		if err != nil {
			return nil
		}
		if name == "kubernetes_manifest" {
			return &resourceType{schema, manifestHandler{}}
		}
		if part, isPart := parts[name]; isPart {
			return &resourceType{schema, part}
		}
		// A metadata attribute in place of a block marks the framework's resources, whose kinds carry no record.
		if mapping := typed.For(name, schema); mapping != nil && schema.Attributes["metadata"].Type.IsListType() {
			return &resourceType{schema, typedHandler{mapping}}
		}
		return nil
	}))
	lookUp, _ := stored.(func() *resourceType)
	return lookUp()
}

// call is one intercepted request.
type call struct {
	*Filter
	ctx      context.Context
	provider relay.Provider
	method   string
	typeName string
	schema   *wire.Block

	// response is the best answer so far, and failure the provider's failure to give one.
	response wire.Message
	failure  error
	answered bool
	// refused is true if the answer is the relay's own, and nothing was applied.
	refused bool
}

// Intercept is a [relay.Interceptor].
func (f *Filter) Intercept(ctx context.Context, provider relay.Provider, method string, request wire.Message) (wire.Message, error) {
	name := string(request.Get(wire.TypeName))
	resource := f.resourceType(provider, name)
	if resource == nil {
		return provider.Call(ctx, method, request)
	}
	c := &call{Filter: f, ctx: ctx, provider: provider, method: method, typeName: name, schema: resource.schema}
	step := map[string]func(*call, wire.Message) error{
		wire.Read: resource.handler.read, wire.Plan: resource.handler.plan, wire.Apply: resource.handler.apply,
	}[method]
	err := recovering(func() error { return step(c, request) })
	if !c.answered {
		_ = c.forward(request) // The failure is returned below.
	}
	if c.failure != nil {
		return nil, c.failure
	}
	if err != nil {
		c.warn("hooktrail could not filter this resource", fmt.Sprintf("It is shown as the provider reports it. The cause: %v", err))
	}
	return c.response, nil
}

// recovering turns a panic, which is how cty reports a value of an unexpected
// shape, into an error. Its text is dropped because it may quote a secret.
func recovering(step func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("an unexpected value (%T); please report this as a bug", cause)
		}
	}()
	return step()
}

// forward passes the intercepted call on, and keeps the answer.
func (c *call) forward(request wire.Message) error {
	c.response, c.failure = c.provider.Call(c.ctx, c.method, request)
	c.answered = true
	return c.failure
}

// forwardForState forwards a read or plan and decodes the state that it returns,
// which is null if the provider reports an error or no object.
func (c *call) forwardForState(request wire.Message) (cty.Value, error) {
	if err := c.forward(request); err != nil || c.errors() != "" {
		return cty.NullVal(c.schema.Type), err
	}
	return c.state()
}

// forwardPlan forwards a plan, and reports whether it has a change that may be revised.
func (c *call) forwardPlan(request wire.Message) (revisable bool, err error) {
	if err = c.forward(request); err != nil || c.errors() != "" || c.options.PlainPlan {
		return false, err
	}
	return !bytes.Equal(c.response.Get(wire.PlanPlannedState), request.Get(wire.PlanPriorState)), nil
}

// stateField is the first field of all three responses.
const stateField = wire.ReadNewState

func (c *call) state() (cty.Value, error) { return c.response.Value(stateField, c.schema.Type) }

func (c *call) setState(state cty.Value) (err error) {
	c.response, err = c.response.WithValue(stateField, state, c.schema.Type)
	return err
}

// values decodes fields of a request that hold the resource's type.
func (c *call) values(request wire.Message, into map[wire.Field]*cty.Value) (err error) {
	for field, value := range into {
		if *value, err = request.Value(field, c.schema.Type); err != nil {
			return err
		}
	}
	return nil
}

// withValues is the inverse of values.
func (c *call) withValues(request wire.Message, values map[wire.Field]cty.Value) (_ wire.Message, err error) {
	for field, value := range values {
		if request, err = request.WithValue(field, value, c.schema.Type); err != nil {
			return nil, err
		}
	}
	return request, nil
}

var diagnosticsField = map[string]wire.Field{
	wire.Read: wire.ReadDiagnostics, wire.Plan: wire.PlanDiagnostics, wire.Apply: wire.ApplyDiagnostics,
}

func (c *call) errors() string { return c.response.Errors(diagnosticsField[c.method]) }

func (c *call) report(severity wire.Severity, summary, detail string) {
	c.response = c.response.Append(diagnosticsField[c.method], wire.Diagnostic(severity, summary, detail))
}

func (c *call) warn(summary, detail string) { c.report(wire.Warning, summary, detail) }
