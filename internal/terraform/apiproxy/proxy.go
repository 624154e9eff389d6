// Package apiproxy carries a provider's requests to its cluster, so that the relay
// can see the provider's reads, take over its writes, and make requests of its own.
package apiproxy

import (
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"

	"github.com/hooktrail/hooktrail/record"
)

// Proxy leads to one cluster, as one user. It is safe for concurrent use.
type Proxy struct {
	server *url.URL
	http   *http.Client
	rest   *rest.RESTClient
	check  check
	// answers holds a function for each [Ref] that [Lookups] has asked about.
	answers  sync.Map
	slowness atomic.Pointer[string]

	mutex         sync.Mutex
	discovered    map[schema.GroupVersionKind]resource
	watches       map[*Watch]bool
	interceptions map[Ref]*interception
	// captures holds the first POST for each captured name, or else the zero Request.
	captures map[string]*Request
}

// Cluster tells this API proxy's API server from others, without giving its address away.
func (p *Proxy) Cluster() string { return record.Sum(p.server.String()) }

// New returns an API proxy to the cluster of config. It makes no request. Before its
// first write, the API proxy compares its view of the cluster with the direct provider's,
// unless that is nil because the caller has its own check.
func New(config *rest.Config, directProvider DirectProvider) (*Proxy, error) {
	config = rest.CopyConfig(config)
	config.QPS, config.UserAgent = -1, "hooktrail"
	config.NegotiatedSerializer, config.WarningHandler = scheme.Codecs.WithoutConversion(), rest.NoWarnings{}
	p := &Proxy{
		check:         check{directProvider: directProvider, done: directProvider == nil, turn: make(chan struct{}, 1)},
		discovered:    map[schema.GroupVersionKind]resource{},
		watches:       map[*Watch]bool{},
		interceptions: map[Ref]*interception{},
		captures:      map[string]*Request{},
	}
	var err error
	if p.server, _, err = rest.DefaultServerUrlFor(config); err != nil {
		return nil, err
	}
	if p.http, err = rest.HTTPClientFor(config); err != nil {
		return nil, err
	}
	if p.rest, err = rest.UnversionedRESTClientForConfigAndClient(config, p.http); err != nil {
		return nil, err
	}
	return p, nil
}
