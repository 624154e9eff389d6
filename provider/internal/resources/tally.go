package resources

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/hooktrail/hooktrail/record"
)

// HiddenField is one change that was kept out of Terraform's sight.
type HiddenField struct {
	Object, Path string
	Op           record.Op
	By           record.Source
}

// Tally collects hidden fields, each once. Its zero value is ready for concurrent use.
type Tally struct {
	mutex  sync.Mutex
	fields map[HiddenField]bool
}

func (t *Tally) add(subject record.Subject, hidden []record.Finding) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.fields == nil {
		t.fields = map[HiddenField]bool{}
	}
	for _, h := range hidden {
		if h.State != record.Unseen {
			t.fields[HiddenField{subject.String(), h.Path.String(), h.Op, h.By}] = true
		}
	}
}

// Fields returns what was hidden, sorted by object and path.
func (t *Tally) Fields() []HiddenField {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return slices.SortedFunc(maps.Keys(t.fields), func(a, b HiddenField) int {
		return cmp.Or(cmp.Compare(a.Object, b.Object), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Op, b.Op))
	})
}
