package kubernetes

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/denial"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
)

// exchange is one request of Terraform's, and the answer that it will get.
type exchange struct {
	ctx      context.Context //nolint:containedctx // An exchange is one call.
	provider plugin.Provider
	method   string
	typeName string
	schema   *wire.Block
	request  wire.Message

	// response is the best answer so far, and failure the provider's failure to give one.
	response wire.Message
	failure  error
	answered bool
	// diagnostics are the relay's own. They outlast a second call to the provider.
	diagnostics []wire.Message
}

// forward passes a version of the request on, and keeps the answer.
func (x *exchange) forward(request wire.Message) error {
	x.answered = true
	x.response, x.failure = x.provider.Call(x.ctx, x.method, request)
	return x.failure
}

// forwardForState forwards a read or plan and decodes the state that it returns,
// which is null if the provider reports an error or no object.
func (x *exchange) forwardForState(request wire.Message) (cty.Value, error) {
	if err := x.forward(request); err != nil || x.errors() != "" {
		return cty.NullVal(x.schema.Type), err
	}
	return x.state()
}

// ask makes a read or plan of the relay's own, and decodes the state that it returns.
func (x *exchange) ask(method string, schema *wire.Block, request wire.Message) (cty.Value, error) {
	response, err := x.provider.Call(x.ctx, method, request)
	if err != nil {
		return cty.NilVal, err
	}
	if text := response.Errors(diagnosticsField[method]); text != "" {
		return cty.NilVal, errors.New(text)
	}
	return response.Value(stateField, schema.Type)
}

// stateField is the first field of all three responses.
const stateField = wire.ReadNewState

func (x *exchange) state() (cty.Value, error) { return x.response.Value(stateField, x.schema.Type) }

func (x *exchange) setState(state cty.Value) (err error) {
	x.response, err = x.response.WithValue(stateField, state, x.schema.Type)
	return err
}

// values decodes fields of a message that hold the resource's type.
func (x *exchange) values(message wire.Message, into map[wire.Field]*cty.Value) (err error) {
	for field, value := range into {
		if *value, err = message.Value(field, x.schema.Type); err != nil {
			return err
		}
	}
	return nil
}

// withValues returns the request with fields replaced.
func (x *exchange) withValues(values map[wire.Field]cty.Value) (wire.Message, error) {
	return x.encode(x.request, values)
}

// newRequest returns a request about the resource type that has only these fields.
func (x *exchange) newRequest(values map[wire.Field]cty.Value) (wire.Message, error) {
	return x.encode(wire.Message{}.Append(wire.TypeName, []byte(x.typeName)), values)
}

func (x *exchange) encode(message wire.Message, values map[wire.Field]cty.Value) (_ wire.Message, err error) {
	for field, value := range values {
		if message, err = message.WithValue(field, value, x.schema.Type); err != nil {
			return nil, err
		}
	}
	return message, nil
}

// isNull reports whether a field of the request holds no state, without decoding it.
func (x *exchange) isNull(field wire.Field) bool {
	null, _ := wire.Message{}.WithValue(field, cty.NullVal(cty.String), cty.String)
	return len(x.request.Get(field)) == 0 || bytes.Equal(x.request.Get(field), null.Get(field))
}

func (x *exchange) isUpdate() bool {
	return x.method == wire.Apply && !x.isNull(wire.ApplyPriorState) && !x.isNull(wire.ApplyPlannedState)
}

// plansNoChange reports whether the provider has answered a plan with the prior state.
func (x *exchange) plansNoChange() bool {
	return bytes.Equal(x.response.Get(wire.PlanPlannedState), x.request.Get(wire.PlanPriorState))
}

// keepPriorState answers a refresh as a provider would that found no change.
func (x *exchange) keepPriorState() {
	x.answered, x.response = true, wire.Message{}
	for _, echo := range [][2]wire.Field{{wire.ReadCurrentState, wire.ReadNewState}, {wire.ReadPrivate, wire.ReadNewPrivate}, {wire.ReadIdentity, wire.ReadNewIdentity}} {
		if value := x.request.Get(echo[0]); value != nil {
			x.response = x.response.Append(echo[1], value)
		}
	}
}

// refuse fails an update without forwarding it. Sent blindly, it could destroy
// injections or patch the wrong element. With no new state, Terraform keeps the prior one.
func (x *exchange) refuse(cause error) {
	x.answered, x.response = true, wire.Message{}
	x.report(wire.Error, "The object was not updated",
		fmt.Sprintf("hooktrail could not prepare the update so that it keeps what was injected. The cause: %s", denial.OneLine(cause)))
}

var diagnosticsField = map[string]wire.Field{
	wire.Read: wire.ReadDiagnostics, wire.Plan: wire.PlanDiagnostics, wire.Apply: wire.ApplyDiagnostics,
}

// errors returns the text of the provider's errors, or "".
func (x *exchange) errors() string { return x.response.Errors(diagnosticsField[x.method]) }

func (x *exchange) report(severity wire.Severity, summary, detail string) {
	x.diagnostics = append(x.diagnostics, wire.Diagnostic(severity, summary, detail))
}

func (x *exchange) warn(summary, detail string) { x.report(wire.Warning, summary, detail) }

func (x *exchange) answer() wire.Message {
	response := x.response
	for _, diagnostic := range x.diagnostics {
		response = response.Append(diagnosticsField[x.method], diagnostic)
	}
	return response
}
