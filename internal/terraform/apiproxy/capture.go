package apiproxy

import (
	"bytes"
	"crypto/rand"
	"net/http"
	"strings"
)

// capturePrefix starts every captured name, so every API proxy knows one for good, without a list.
var capturePrefix = "h" + randomLabel()

// randomLabel is short, because some kinds allow only 52 characters in a name.
func randomLabel() string { return strings.ToLower(rand.Text()[:13]) }

// Capture returns a fresh, unguessable DNS label. No request of the provider that has this
// name in its URL or body reaches the cluster, not even after release: each is refused at
// once, with an error that is neither NotFound nor retried. Written returns the first such POST.
func (p *Proxy) Capture() (name string, written func() (Request, bool), release func()) {
	name = capturePrefix + randomLabel()
	first := &Request{}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.captures[name] = first
	written = func() (Request, bool) {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		return *first, first.Method != ""
	}
	return name, written, func() {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		delete(p.captures, name)
	}
}

// capture reports whether the request holds a captured name, and keeps it if it is the first POST.
func (p *Proxy) capture(uri string, r Request) bool {
	holds := func(name string) bool { return strings.Contains(uri, name) || bytes.Contains(r.Body, []byte(name)) }
	if !holds(capturePrefix) {
		return false
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for name, first := range p.captures {
		if r.Method == http.MethodPost && first.Method == "" && holds(name) {
			*first = r
		}
	}
	return true
}
