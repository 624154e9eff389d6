// Package apiproxy carries a provider's requests to its cluster, so that the relay
// can see the provider's reads, take over its writes, and make requests of its own.
package apiproxy

import (
	"net/http"
	"net/url"
	"sync"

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

	mutex         sync.Mutex
	discovered    map[schema.GroupVersionKind]resource
	watches       map[*Watch]bool
	interceptions map[Ref]*interception
	// captures holds the first POST for each captured name, or else the zero Request.
	captures map[string]*Request
}

// Cluster tells this line's API server from others, without giving its address away.
func (l *Proxy) Cluster() string { return record.Sum(l.server.String()) }

// New returns a line to the cluster of config. It makes no request. Before its
// first write, the line compares its view of the cluster with the witness's.
func New(config *rest.Config, witness Witness) (*Proxy, error) {
	config = rest.CopyConfig(config)
	config.QPS, config.UserAgent = -1, "hooktrail"
	config.NegotiatedSerializer, config.WarningHandler = scheme.Codecs.WithoutConversion(), rest.NoWarnings{}
	l := &Proxy{
		check:         check{witness: witness, turn: make(chan struct{}, 1)},
		discovered:    map[schema.GroupVersionKind]resource{},
		watches:       map[*Watch]bool{},
		interceptions: map[Ref]*interception{},
		captures:      map[string]*Request{},
	}
	var err error
	if l.server, _, err = rest.DefaultServerUrlFor(config); err != nil {
		return nil, err
	}
	if l.http, err = rest.HTTPClientFor(config); err != nil {
		return nil, err
	}
	if l.rest, err = rest.UnversionedRESTClientForConfigAndClient(config, l.http); err != nil {
		return nil, err
	}
	return l, nil
}
