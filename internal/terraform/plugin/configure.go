package plugin

import (
	"context"
	"errors"
	"fmt"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/terraform/apiproxy"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/settings"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
)

var errNotConfigured = errors.New("the provider is not configured")

// configuration is how one instance is configured. It does not change once the instance has it.
type configuration struct {
	// original is Terraform's request, and sent is the one that the instance's process gets.
	original, sent wire.Message
	// diagnostics is the text of those that the provider answered with.
	diagnostics string

	// endpoint is nil unless the instance has one of its own.
	endpoint *apiproxy.Endpoint
	proxies  map[settings.Half]*apiproxy.Proxy
	// noProxy says why a half has none.
	noProxy error
	// fingerprint is that of [Provider].
	fingerprint string
}

// environmentFor returns [isolated] wherever the spare process will do.
func (p *pool) environmentFor(c *configuration) environment {
	if c.endpoint != nil || p.upstream.Direct {
		return isolated
	}
	return inherited
}

func (c *configuration) close() {
	if c != nil && c.endpoint != nil {
		c.endpoint.Close()
	}
}

// configure gives the instance its own process and, if it can, an API proxy.
func (p *pool) configure(ctx context.Context, i *instance, request wire.Message) (wire.Message, error) {
	i.starting.Lock()
	defer i.starting.Unlock()
	if p.upstream.Running != nil {
		p.sharing.Lock()
		defer p.sharing.Unlock()
	} else {
		p.retireTwins(request.Get(wire.ConfigureSettings))
	}
	p.reset(i)

	c := p.redirect(ctx, request)
	on, err := p.fresh(ctx, p.environmentFor(c))
	if err != nil {
		c.close()
		return nil, err
	}
	defer p.letGo(on)
	response, err := p.configureFirst(ctx, on, c)
	if err != nil {
		c.close()
		return nil, err
	}
	c.diagnostics = response.Diagnostics(wire.ConfigureDiagnostics)

	p.mutex.Lock()
	disconnected := i.disconnected
	if !disconnected {
		i.configuration, p.instances[i], p.latest = c, true, i
	}
	p.mutex.Unlock()
	if disconnected {
		c.close()
	}
	p.own(i, on)
	return response, nil
}

func (p *pool) configureFirst(ctx context.Context, on *process, c *configuration) (wire.Message, error) {
	if p.upstream.Running != nil {
		return p.configureRunning(ctx, on, c)
	}
	if p.environmentFor(c) == inherited {
		// Terraform had the settings validated by a process that may not have seen the user's variables.
		verdict, err := p.invoke(ctx, on, p.validate, wire.Message{}.Append(wire.ValidateSettings, c.original.Get(wire.ConfigureSettings)))
		if err != nil {
			return nil, err
		}
		if verdict.Errors(wire.ValidateDiagnostics) != "" {
			var response wire.Message
			for diagnostic := range verdict.All(wire.ValidateDiagnostics) {
				response = response.Append(wire.ConfigureDiagnostics, diagnostic)
			}
			return response, nil
		}
	}
	return p.invoke(ctx, on, p.dialect.configure, c.sent)
}

// restart holds a new process for an instance whose own was retired.
func (p *pool) restart(ctx context.Context, i *instance, c *configuration) (*process, error) {
	on, err := p.fresh(ctx, p.environmentFor(c))
	if err != nil {
		return nil, err
	}
	response, err := p.invoke(ctx, on, p.dialect.configure, c.sent)
	// Even a new warning counts: the provider only warns of a kubeconfig that is gone, and then tries localhost.
	if text := response.Diagnostics(wire.ConfigureDiagnostics); err == nil && text != "" && text != c.diagnostics {
		err = fmt.Errorf("configuring the provider again: %s", text)
	}
	if err != nil {
		p.letGo(on)
		return nil, err
	}
	p.own(i, on)
	return on, nil
}

// proxy returns the instance's API proxy for a resource type.
func (p *pool) proxy(i *instance, typeName string) (*apiproxy.Proxy, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	switch c := i.configuration; {
	case c == nil:
		return nil, errNotConfigured
	case p.upstream.Running != nil && p.latest != i:
		return nil, errors.New("several configurations share the provider that was already running")
	case c.proxies[settings.HalfFor(typeName)] == nil:
		return nil, c.noProxy
	default:
		return c.proxies[settings.HalfFor(typeName)], nil
	}
}

// settings returns the provider block with which the instance was configured.
func (p *pool) settings(i *instance) (cty.Value, error) {
	p.mutex.Lock()
	c := i.configuration
	p.mutex.Unlock()
	if c == nil {
		return cty.NilVal, errNotConfigured
	}
	return p.settingsIn(c.original)
}

func (p *pool) settingsIn(request wire.Message) (cty.Value, error) {
	schemas, err := p.schemas()
	if err != nil {
		return cty.NilVal, errUnreadable
	}
	schema, err := schemas.Provider()
	if err != nil {
		return cty.NilVal, errUnreadable
	}
	block, err := request.Value(wire.ConfigureSettings, schema.Type)
	if err != nil {
		return cty.NilVal, errUnreadable
	}
	return block, nil
}
