package plugin

import (
	"context"
	"errors"

	"github.com/hooktrail/hooktrail/internal/terraform/apiproxy"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/settings"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
	"github.com/hooktrail/hooktrail/record"
)

// configureRunning configures a provider that somebody else started. Its environment is not known,
// so it is first configured as the user did, and redirected only if it is seen to reach the API proxy's cluster.
//
// Its manifest half is never redirected: that half keeps its first clients for good, and the provider outlives the API proxy.
func (p *pool) configureRunning(ctx context.Context, on *process, c *configuration) (wire.Message, error) {
	response, err := p.invoke(ctx, on, p.dialect.configure, c.original)
	if err != nil || c.endpoint == nil {
		return response, err
	}
	typed := c.proxies[settings.Typed]
	if response.Diagnostics(wire.ConfigureDiagnostics) == "" && typed.Confirm(ctx, p.typedReader(on)) {
		if p.redirectTyped(ctx, on, c.sent, typed) {
			// The process goes on using the endpoint for other instances when this one is gone.
			p.mutex.Lock()
			p.sharedEndpoints = append(p.sharedEndpoints, c.endpoint)
			p.mutex.Unlock()
			c.endpoint, c.proxies = nil, map[settings.Half]*apiproxy.Proxy{settings.Typed: typed}
			c.noProxy = errors.New("a provider that was already running cannot be redirected for kubernetes_manifest")
			return response, nil
		}
		response, err = p.invoke(ctx, on, p.dialect.configure, c.original)
	}
	c.close()
	c.endpoint, c.proxies = nil, nil
	c.noProxy = errors.New("the provider that was already running cannot be shown to reach the same cluster as hooktrail")
	return response, err
}

// redirectTyped reports whether the manifest half turned the request down, and the typed half now reads through the API proxy.
func (p *pool) redirectTyped(ctx context.Context, on *process, request wire.Message, through *apiproxy.Proxy) bool {
	response, err := p.invoke(ctx, on, p.dialect.configure, request)
	if err != nil || response.Diagnostics(wire.ConfigureDiagnostics) == "" {
		return false
	}
	namespace := record.Subject{APIVersion: "v1", Kind: "Namespace", Name: "kube-system"}
	ref, err := through.Locate(ctx, namespace)
	if err != nil {
		return false
	}
	watch := through.Watch(ref)
	defer watch.Close()
	_, err = p.typedReader(on)(ctx, namespace)
	return err == nil && watch.Last() != nil
}
