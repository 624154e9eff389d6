package apiproxy_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"

	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/internal/terraform/apiproxy"
	"github.com/hooktrail/hooktrail/record"
)

const (
	configMaps = "/api/v1/namespaces/shop/configmaps"
	webPath    = configMaps + "/web"
	kubeSystem = "/api/v1/namespaces/kube-system"
)

var web = apiproxy.Ref{Version: "v1", Resource: "configmaps", Namespace: "shop", Name: "web"}

// fixture is a provider's client, an endpoint, an API proxy, and a scripted cluster below a path prefix.
type fixture struct {
	*apiproxy.Proxy
	endpoint *apiproxy.Endpoint
	provider *rest.RESTClient
	cluster  *httptest.Server
	// directProvider is what the provider reads by itself, by name. Checks counts its calls.
	directProvider func(name string) apiproxy.Reading
	checks         atomic.Int32

	mutex    sync.Mutex
	answers  map[string]http.HandlerFunc
	requests []string
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	f := &fixture{answers: map[string]http.HandlerFunc{}, directProvider: func(string) apiproxy.Reading { return apiproxy.Reading{UID: "ours"} }}
	f.cluster = httptest.NewTLSServer(http.StripPrefix("/prefix", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.mutex.Lock()
		f.requests = append(f.requests, r.Method+" "+r.URL.Path)
		answer := f.answers[r.URL.Path]
		f.mutex.Unlock()
		if answer == nil {
			answer = reply(http.StatusOK, `{"metadata":{"uid":"ours"}}`)
		}
		answer(w, r)
	})))
	t.Cleanup(f.cluster.Close)

	var err error
	config := &rest.Config{Host: f.cluster.URL + "/prefix", BearerToken: "user", TLSClientConfig: rest.TLSClientConfig{Insecure: true}}
	f.Proxy, err = apiproxy.New(config, func(context.Context) (apiproxy.Reader, func(), error) {
		f.checks.Add(1)
		return func(_ context.Context, s record.Subject) (apiproxy.Reading, error) {
			return f.directProvider(s.Name), nil
		}, func() {}, nil
	})
	assert.NoError(t, err)
	f.endpoint, err = apiproxy.Listen(t.Context(), func(string) *apiproxy.Proxy { return f.Proxy })
	assert.NoError(t, err)
	t.Cleanup(f.endpoint.Close)
	f.provider = f.client(t, f.endpoint.Token)
	return f
}

func (f *fixture) client(t *testing.T, token string) *rest.RESTClient {
	t.Helper()
	client, err := rest.UnversionedRESTClientFor(&rest.Config{
		Host: f.endpoint.URL, BearerToken: token, TLSClientConfig: rest.TLSClientConfig{CAData: []byte(f.endpoint.Certificate)},
		UserAgent: "HashiCorp/1.0", QPS: -1, WarningHandler: rest.NoWarnings{},
		ContentConfig: rest.ContentConfig{NegotiatedSerializer: scheme.Codecs.WithoutConversion()},
	})
	assert.NoError(t, err)
	return client
}

func (f *fixture) on(path string, answer http.HandlerFunc) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.answers[path] = answer
}

func (f *fixture) seen() []string {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return slices.Clone(f.requests)
}

func (f *fixture) writes() []string {
	return slices.DeleteFunc(f.seen(), func(request string) bool { return strings.HasPrefix(request, "GET") })
}

// ask makes a request as the provider.
func (f *fixture) ask(t *testing.T, method, uri, body string) rest.Result {
	return f.provider.Verb(method).RequestURI(uri).SetHeader("Content-Type", runtime.ContentTypeJSON).Body([]byte(body)).Do(t.Context())
}

func reply(code int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", runtime.ContentTypeJSON)
		w.WriteHeader(code)
		_, _ = io.WriteString(w, body)
	}
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func fails(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error with %q", err, text)
	}
}
