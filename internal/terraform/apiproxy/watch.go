package apiproxy

import (
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/util/json"
)

// Watch keeps what the provider last read of one object.
type Watch struct {
	proxy *Proxy
	ref   Ref
	last  atomic.Pointer[[]byte]
	// fresh is when the last answer came, unless it has been repeated or a write has followed it.
	fresh atomic.Pointer[time.Time]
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

// repeatWindow is longer than the time between two reads in one function, and shorter than the pause of a provider that waits.
const repeatWindow = 50 * time.Millisecond

func (w *Watch) keep(body []byte) {
	w.last.Store(&body)
	w.fresh.Store(new(time.Now()))
}

// repeat returns the last answer once more if it has only just come, or else nil. Most typed resources
// get their object to see whether it exists, and get it again at once to read it.
func (w *Watch) repeat() []byte {
	if at := w.fresh.Swap(nil); at == nil || time.Since(*at) > repeatWindow {
		return nil
	}
	return *w.last.Load()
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
