package apiproxy

import (
	"bytes"
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	utilnet "k8s.io/apimachinery/pkg/util/net"
)

// silent drops net/http's complaints, which the provider sees as errors anyway.
var silent = log.New(io.Discard, "", 0)

// forward passes a request on to the cluster and streams the answer back, unless watches want it whole.
func (p *Proxy) forward(w http.ResponseWriter, in *http.Request, body []byte, watches []*Watch) {
	readers := make([]func([]byte), len(watches))
	for i, watch := range watches {
		readers[i] = watch.reader()
	}
	proxy := httputil.ReverseProxy{
		Transport: following{p.http},
		ErrorLog:  silent,
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(p.server)
			r.Out.URL.User, r.Out.RequestURI = p.server.User, ""
			// The API proxy's transport says who the user is, and undoes its own compression.
			for name := range r.Out.Header {
				if name == "Authorization" || name == "Accept-Encoding" || strings.HasPrefix(name, "Impersonate-") {
					r.Out.Header.Del(name)
				}
			}
			if len(watches) > 0 {
				r.Out.Header.Set("Accept", runtime.ContentTypeJSON)
			}
			r.Out.Body, r.Out.ContentLength, r.Out.TransferEncoding = nil, int64(len(body)), nil
			if len(body) > 0 {
				r.Out.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
				r.Out.Body, _ = r.Out.GetBody()
			}
		},
		ModifyResponse: func(response *http.Response) error {
			if len(watches) == 0 || response.StatusCode != http.StatusOK {
				return nil
			}
			defer response.Body.Close()
			object, err := io.ReadAll(response.Body)
			if err != nil {
				return err
			}
			for _, read := range readers {
				read(object)
			}
			response.Body = io.NopCloser(bytes.NewReader(object))
			return nil
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			// On a connection of its own, client-go would try such a read again.
			if in.Method == http.MethodGet && (utilnet.IsConnectionReset(err) || utilnet.IsProbableEOF(err) || utilnet.IsHTTP2ConnectionLost(err)) {
				w.Header().Set("Retry-After", "1")
			}
			refuse(w, err)
		},
	}
	proxy.ServeHTTP(w, in)
}

// following follows redirects. Left to the provider, they would take the endpoint's token elsewhere.
type following struct{ client *http.Client }

func (f following) RoundTrip(r *http.Request) (*http.Response, error) {
	return f.client.Do(r) //nolint:gosec // The host is the proxy's own, whatever the provider asked for.
}
