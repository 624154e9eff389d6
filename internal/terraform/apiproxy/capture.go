package apiproxy

import (
	"bytes"
	"crypto/rand"
	"net/http"
	"strings"
)

// capturePrefix starts every captured name, so every line knows one for good, without a list.
var capturePrefix = "h" + randomLabel()

// randomLabel is short, because some kinds allow only 52 characters in a name.
func randomLabel() string { return strings.ToLower(rand.Text()[:13]) }

// Capture returns a fresh, unguessable DNS label. No request of the provider that has this
// name in its URL or body reaches the cluster, not even after release: each is refused at
// once, with an error that is neither NotFound nor retried. Written returns the first such POST.
func (l *Proxy) Capture() (name string, written func() (Request, bool), release func()) {
	name = capturePrefix + randomLabel()
	first := &Request{}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.captures[name] = first
	written = func() (Request, bool) {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		return *first, first.Method != ""
	}
	return name, written, func() {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		delete(l.captures, name)
	}
}

// capture reports whether the request holds a captured name, and keeps it if it is the first POST.
func (l *Proxy) capture(uri string, r Request) bool {
	holds := func(name string) bool { return strings.Contains(uri, name) || bytes.Contains(r.Body, []byte(name)) }
	if !holds(capturePrefix) {
		return false
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for name, first := range l.captures {
		if r.Method == http.MethodPost && first.Method == "" && holds(name) {
			*first = r
		}
	}
	return true
}
