package apiproxy

import (
	"testing"

	"github.com/hooktrail/hooktrail/internal/assert"
)

func TestAnAnswerThatAWriteMayHaveOvertakenIsNotRepeated(t *testing.T) {
	p, ref := &Proxy{watches: map[*Watch]bool{}}, Ref{Resource: "configmaps", Name: "app"}
	w := p.Watch(ref)
	w.reader()([]byte("before"))
	p.countWrite(ref)
	assert.Equal(t, "after the start of a write", w.repeat(), []byte(nil))

	// Another resource reads the object meanwhile, and its answer comes late.
	read := w.reader()
	p.countWrite(ref)
	read([]byte("during"))
	assert.Equal(t, "after the end of the write", w.repeat(), []byte(nil))
}
