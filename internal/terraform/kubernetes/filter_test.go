package kubernetes

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/terraform/apiproxy"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
	"github.com/hooktrail/hooktrail/internal/terraform/summary"
	"github.com/hooktrail/hooktrail/record"
)

// countingProvider answers every call with nothing.
type countingProvider struct{ calls int }

func (p *countingProvider) Call(context.Context, string, wire.Message) (wire.Message, error) {
	p.calls++
	return wire.Message{}, nil
}

func (*countingProvider) Schemas() (wire.Schemas, error) { return nil, errors.ErrUnsupported }

func (*countingProvider) Settings() (cty.Value, error) { return cty.NilVal, errors.ErrUnsupported }

func (*countingProvider) APIProxy() (*apiproxy.Proxy, error) { return nil, errors.ErrUnsupported }

type panicking struct{}

func (panicking) read(*call) error  { panic("hunter2") }
func (panicking) plan(*call) error  { panic("hunter2") }
func (panicking) apply(*call) error { panic("hunter2") }

func (panicking) subject(cty.Value) record.Subject { return record.Subject{Name: "app"} }

func TestAPanicRefusesAnUpdateAndNothingElse(t *testing.T) {
	state, none := cty.StringVal("state"), cty.NullVal(cty.String)
	for name, test := range map[string]struct {
		method         string
		prior, planned cty.Value
		refused        bool
	}{
		"update":  {wire.Apply, state, state, true},
		"create":  {wire.Apply, none, state, false},
		"destroy": {wire.Apply, state, none, false},
		"plan":    {wire.Plan, state, state, false},
		"refresh": {wire.Read, state, none, false},
	} {
		provider := &countingProvider{}
		x := &exchange{ctx: t.Context(), provider: provider, method: test.method, schema: &wire.Block{Type: cty.String}}
		var err error
		if x.request, err = x.withValues(map[wire.Field]cty.Value{wire.ApplyPriorState: test.prior, wire.ApplyPlannedState: test.planned}); err != nil {
			t.Fatal(err)
		}
		var findings summary.Collector
		response, err := NewFilter(Options{}, &findings).serve(x, panicking{})
		failed := response.Errors(diagnosticsField[test.method]) != ""
		if err != nil || failed != test.refused || (provider.calls == 0) != test.refused {
			t.Errorf("%s: %d calls, answer %q, error %v", name, provider.calls, response, err)
		}
		if !strings.Contains(string(response), "report this as a bug") || strings.Contains(string(response), "hunter2") {
			t.Errorf("%s: the answer is %q", name, response)
		}
		if named := findings.Summary().Resources; !test.refused && (len(named) != 1 || named[0].Object.Name != "app" || named[0].Unfiltered == "") {
			t.Errorf("%s: the summary has %+v", name, named)
		}
	}
}

func (*countingProvider) Fingerprint() string { return "" }
