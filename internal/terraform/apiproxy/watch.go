package apiproxy

import (
	"sync/atomic"

	"k8s.io/apimachinery/pkg/util/json"
)

// Watch keeps what the provider last read of one object.
type Watch struct {
	proxy *Proxy
	ref   Ref
	last  atomic.Pointer[[]byte]
}

// Watch makes the provider's GETs of that object (no subresource) ask for JSON, and keeps
// the last successful answer, unchanged for the provider. Watches of one object may overlap.
func (p *Proxy) Watch(ref Ref) *Watch {
	w := &Watch{proxy: p, ref: ref.anyVersion()}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.watches[w] = true
	return w
}

// Last decodes the last answer into a tree of the caller's own. It is nil if nothing was seen.
func (w *Watch) Last() map[string]any {
	var object map[string]any
	if body := w.last.Load(); body == nil || json.Unmarshal(*body, &object) != nil {
		return nil
	}
	return object
}

// Close ends the watch. Last keeps working.
func (w *Watch) Close() {
	w.proxy.mutex.Lock()
	defer w.proxy.mutex.Unlock()
	delete(w.proxy.watches, w)
}

func (p *Proxy) watchesOf(ref Ref) []*Watch {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	var found []*Watch
	for w := range p.watches {
		if w.ref == ref.anyVersion() {
			found = append(found, w)
		}
	}
	return found
}
