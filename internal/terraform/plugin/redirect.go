package plugin

import (
	"context"
	"errors"

	"golang.org/x/mod/semver"

	"github.com/hooktrail/hooktrail/internal/terraform/apiproxy"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/settings"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
)

var errUnreadable = errors.New("the provider's settings cannot be decoded")

// redirect returns a configuration that points the provider at a new endpoint, or
// else one that leaves Terraform's request as it is.
func (p *pool) redirect(ctx context.Context, request wire.Message) *configuration {
	direct := func(reason error) *configuration {
		return &configuration{original: request, sent: request, noProxy: reason}
	}
	if p.upstream.Direct {
		return direct(errors.ErrUnsupported)
	}
	block, err := p.settingsIn(request)
	if err != nil {
		return direct(err)
	}
	given := settings.Settings{Block: block, Version: p.providerVersion()}
	if !given.Block.IsWhollyKnown() && request.Get(wire.ConfigureCapabilities).Number(wire.DeferralAllowed) != 0 {
		// The provider must see the unknown values, so that it defers its resources.
		return direct(settings.ErrUnknown)
	}
	proxies, err := p.newProxies(given, request)
	if err != nil {
		return direct(err)
	}
	endpoint, err := apiproxy.Listen(ctx, func(userAgent string) *apiproxy.Proxy { return proxies[settings.HalfOf(userAgent)] })
	if err != nil {
		return direct(errors.New("hooktrail cannot listen on loopback"))
	}
	rewrite := given.Redirect
	if p.upstream.Running != nil {
		rewrite = given.RedirectTyped
	}
	sent, err := request.WithValue(wire.ConfigureSettings, rewrite(endpoint.URL, endpoint.Token, endpoint.Certificate), block.Type())
	if err != nil {
		endpoint.Close()
		return direct(errUnreadable)
	}
	return &configuration{original: request, sent: sent, endpoint: endpoint, proxies: proxies, fingerprint: p.fingerprintOf(block)}
}

// providerVersion returns a [settings.Settings.Version]. A release that is unknown, or that a copy has
// numbered so that it does not fit the protocol, is taken for the last one of that protocol.
func (p *pool) providerVersion() string {
	switch version := "v" + p.upstream.Version; {
	case semver.IsValid(version) && (semver.Compare(semver.Major(version), "v3") < 0) == (p.version == 5):
		return version
	case p.version == 5:
		return "v2.38.0"
	}
	return "v3.1.0"
}

// newProxies returns one API proxy for both halves of the provider, or one each if they connect differently.
func (p *pool) newProxies(given settings.Settings, request wire.Message) (map[settings.Half]*apiproxy.Proxy, error) {
	kubeconfigsChanged := given.WatchKubeconfigs()
	configs, err := given.Resolve()
	if err != nil {
		return nil, err
	}
	proxies := map[settings.Half]*apiproxy.Proxy{}
	for _, half := range []settings.Half{settings.Typed, settings.Manifest} {
		if half == settings.Manifest && configs[half] == configs[settings.Typed] {
			proxies[half] = proxies[settings.Typed]
		} else if proxies[half], err = apiproxy.New(configs[half], p.directProvider(request, half, kubeconfigsChanged)); err != nil {
			// client-go's error could quote a credential.
			return nil, errors.New("the provider's credentials cannot be loaded")
		}
	}
	return proxies, nil
}
