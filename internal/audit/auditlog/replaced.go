package auditlog

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

// findReplaced looks for the value with the entry's digest in the request, be that an object or a patch.
func (f *watched) findReplaced(w write) {
	if f.replaced == nil || *f.replaced != nil || f.Was == "" || f.Op == record.Reordered {
		return
	}
	// A removed element lacks the API server's defaults here. It is then known by its name.
	if len(w.versions) > 0 && f.Op == record.Removed && f.Path.Last().IsElement() {
		if *f.replaced = jsondiff.At(w.versions[0], f.Path); *f.replaced != nil {
			return
		}
	}
	var request any
	if json.Unmarshal(w.RequestObject, &request) == nil {
		*f.replaced = f.search(slices.Concat(w.versions, []any{request}))
	}
}

func (f *watched) search(value any) any {
	var children []any
	switch v := value.(type) {
	case nil:
		return nil
	case []any:
		children = v
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			children = append(children, v[name])
		}
	}
	if f.Replaced(value) {
		return value
	}
	for _, child := range children {
		if found := f.search(child); found != nil {
			return found
		}
	}
	return nil
}
