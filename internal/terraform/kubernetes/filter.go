// Package kubernetes filters the reads, plans and applies of the provider hashicorp/kubernetes.
// It translates between state and JSON, and leaves the decisions to the packages injection and update.
//
// Whatever goes wrong in here, the provider's own answer stands, with a warning.
// The exception is an update: one that cannot be prepared is refused.
package kubernetes

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"

	"github.com/hooktrail/hooktrail/internal/terraform/accepted"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/denial"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/partial"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/repairs"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/typed"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
	"github.com/hooktrail/hooktrail/internal/terraform/summary"
	"github.com/hooktrail/hooktrail/record"
)

// Options say how to treat one run.
type Options struct {
	// These switch on the cures for the provider's own faults.
	RepairResourceVersion, RepairFieldManager, RepairTokenAccount bool
	Mode
	// SavedPlan is the plan that the run applies, or nil if it makes its own.
	SavedPlan *SavedPlan
	// RefreshOnly is true if Terraform will plan no resource, so that a refresh must report drift itself.
	RefreshOnly bool
	// Applies is true if this process may be asked to apply what it plans.
	Applies bool
	// NoRefresh is true under -refresh=false.
	NoRefresh bool
	// InPackage is true if Terraform has started this process, for one phase of a run.
	InPackage bool
	// Explain lists the hidden fields in warnings.
	Explain bool
	// Accepted holds the fields that the team has accepted. Accept has a plan revise them.
	Accepted *accepted.File
	Accept   bool
	// GeneratesConfig is true if Terraform writes a configuration from the state of each resource that it imports.
	GeneratesConfig bool
	// IgnoreChanges, if set, returns the paths that ignore_changes lists for the resource that manages an object.
	IgnoreChanges func(resourceType string, object record.Subject) []cty.Path
	// FullRefresh has the provider read each object, also one that is known not to have changed.
	FullRefresh bool
}

// Mode says how much admission is asked.
type Mode struct {
	// NoDryRuns sends none, and keeps every injection.
	NoDryRuns bool `json:"noDryRuns,omitempty"`
	// Readmit plans an update wherever admission would now inject something else.
	Readmit bool `json:"readmit,omitempty"`
}

// Filter serves one provider, and is safe for concurrent use.
type Filter struct {
	options  Options
	findings *summary.Collector
	// types holds a func() *resourceType for each name.
	types         sync.Map
	refreshes     refreshes
	validations   plugin.Validations
	sharedManager repairs.SharedManager
	// samples holds a *sample for each API proxy and kind.
	samples sync.Map
	// schemas holds a *kindSchema for each API proxy and kind.
	schemas sync.Map
	// planned holds an *update.Planned for each resource until its apply, and confirmations an *update.Confirmations for each cluster.
	planned, confirmations sync.Map
	// unexplained holds the UID of each object whose plan got no answer from admission.
	unexplained sync.Map
	needsRelay  atomic.Bool
	// said holds what has been warned of. Terraform plans each change a second time as it applies it.
	said sync.Map
}

// NewFilter returns a filter that notes what it hides and warns of in findings.
func NewFilter(options Options, findings *summary.Collector) *Filter {
	return &Filter{options: options, findings: findings}
}

// PlanNeedsRelay reports whether an update was planned for an object with hidden fields. The provider
// alone would apply that to the whole object, where a position in a list may hold another element.
func (f *Filter) PlanNeedsRelay() bool { return f.needsRelay.Load() }

// isFirstTime reports whether nobody has asked about the topic yet.
func (f *Filter) isFirstTime(topic string) bool {
	_, repeated := f.said.LoadOrStore(topic, true)
	return !repeated
}

// handler treats one family of resource types. A step that returns no error and has
// not answered has its request forwarded as it came.
type handler interface {
	read(c *call) error
	plan(c *call) error
	apply(c *call) error
	// subject names the object of a state.
	subject(state cty.Value) record.Subject
}

type resourceType struct {
	schema  *wire.Block
	handler handler
}

const manifestType = "kubernetes_manifest"

func (f *Filter) resourceType(provider plugin.Provider, name string) *resourceType {
	stored, _ := f.types.LoadOrStore(name, sync.OnceValue(func() *resourceType {
		schemas, err := provider.Schemas()
		if err != nil {
			return nil
		}
		schema, err := schemas.Resource(name)
		if err != nil {
			return nil
		}
		if name == manifestType {
			return &resourceType{schema, manifestHandler{}}
		}
		if partialType, isPartial := partial.Types[name]; isPartial {
			return &resourceType{schema, partialHandler{partialType}}
		}
		// A metadata attribute in place of a block marks the framework's resources, whose kinds carry no record.
		if mapping := typed.For(name, schema); mapping != nil && schema.Attributes["metadata"].Type.IsListType() {
			return &resourceType{schema, typedHandler{mapping}}
		}
		return &resourceType{schema, unsupportedHandler{name}}
	}))
	lookUp, _ := stored.(func() *resourceType)
	return lookUp()
}

// Intercept is a [plugin.Interceptor].
func (f *Filter) Intercept(ctx context.Context, provider plugin.Provider, method string, request wire.Message) (wire.Message, error) {
	if method == wire.Validate5 || method == wire.Validate6 {
		f.validations.Add(request)
		return provider.Call(ctx, method, request)
	}
	f.findings.SetFiltered()
	if method == wire.ReadDataSource {
		return readDataSource(ctx, provider, request)
	}
	name := string(request.Get(wire.TypeName))
	resource := f.resourceType(provider, name)
	if resource == nil {
		return provider.Call(ctx, method, request)
	}
	return f.serve(&exchange{ctx: ctx, provider: provider, method: method, typeName: name, schema: resource.schema, request: request}, resource.handler)
}

func (f *Filter) serve(x *exchange, h handler) (wire.Message, error) {
	c := &call{exchange: x, filter: f}
	step := map[string]func(*call) error{wire.Read: h.read, wire.Plan: h.plan, wire.Apply: h.apply}[c.method]
	err := plugin.Recovering(func() error { return step(c) })
	switch {
	case c.answered:
	case err != nil && c.isUpdate():
		c.refuse(err)
		err = nil
	default:
		_ = c.forward(c.request) // The failure is returned below.
	}
	if c.failure != nil {
		return nil, c.failure
	}
	if err = cmp.Or(err, plugin.Recovering(c.conclude)); err != nil {
		c.unfilteredBecause = denial.OneLine(err)
		c.warn("hooktrail could not filter this resource", "It is shown as the provider reports it. The cause: "+c.unfilteredBecause)
	}
	if c.unfilteredBecause != "" {
		c.foundUnfiltered(h)
	}
	return c.answer(), nil
}
