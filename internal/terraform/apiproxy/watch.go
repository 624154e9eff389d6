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
	// writes counts the starts and the ends of writes to the object.
	writes atomic.Int64
	// repeatable is the last answer, until it has been repeated.
	repeatable atomic.Pointer[reading]
}

// reading is the answer to a GET that was sent when a watch had counted this many writes.
type reading struct {
	body   []byte
	at     time.Time
	writes int64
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

// reader is called before a GET is sent, and returns the function that takes its answer.
func (w *Watch) reader() func(body []byte) {
	writes := w.writes.Load()
	return func(body []byte) {
		w.last.Store(&body)
		w.repeatable.Store(&reading{body, time.Now(), writes})
	}
}

// repeat returns the last answer once more if it has only just come, or else nil. Most typed resources get their object to see
// whether it exists, and get it again at once to read it. An answer that a write may have overtaken is never repeated.
func (w *Watch) repeat() []byte {
	if r := w.repeatable.Swap(nil); r != nil && r.writes == w.writes.Load() && time.Since(r.at) < repeatWindow {
		return r.body
	}
	return nil
}

// countWrite is called at the start and at the end of a write.
func (p *Proxy) countWrite(ref Ref) {
	for _, w := range p.watchesOf(ref) {
		w.writes.Add(1)
	}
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
