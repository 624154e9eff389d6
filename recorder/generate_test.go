package recorder_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"
	"pgregory.net/rapid"

	"github.com/hooktrail/hooktrail/internal/assert"
)

func TestMain(m *testing.M) { assert.SeededMain(m, 1000) }

// Few names and values make repeats and near misses likely.
var (
	names   = rapid.SampledFrom([]string{"a", "b", "c", "args", "x.y/z"})
	scalars = rapid.SampledFrom([]any{"one", "two", "-e", "-e", "", int64(0), int64(7), 1.5, true, false})
)

func anyValue(t *rapid.T, depth int) any {
	kind := rapid.IntRange(0, 5).Draw(t, "kind")
	if depth == 0 || kind < 2 {
		return scalars.Draw(t, "scalar")
	}
	if kind == 2 {
		return anyObject(t, depth-1)
	}
	list := make([]any, rapid.IntRange(1, 4).Draw(t, "length"))
	for i := range list {
		if list[i] = scalars.Draw(t, "element"); kind > 3 {
			element := anyObject(t, depth-1)
			if list[i] = element; kind == 5 {
				element["name"] = fmt.Sprint("element", i)
			}
		}
	}
	return list
}

func anyObject(t *rapid.T, depth int) map[string]any {
	object := map[string]any{}
	for range rapid.IntRange(0, 3).Draw(t, "fields") {
		object[names.Draw(t, "name")] = anyValue(t, depth)
	}
	return object
}

func anyWidget(t *rapid.T) map[string]any {
	return map[string]any{
		"apiVersion": "example.com/v1", "kind": "Widget",
		"metadata": map[string]any{"name": "app", "namespace": "shop"},
		"spec":     anyObject(t, 3),
	}
}

// edited returns a copy of a widget with one edit somewhere in its spec. With a
// marker, the edit adds it or writes it over a value; without, it may also remove or reorder.
func edited(t *rapid.T, widget map[string]any, marker any) map[string]any {
	widget = runtime.DeepCopyJSON(widget)
	widget["spec"] = edit(t, widget["spec"], marker)
	return widget
}

func edit(t *rapid.T, value, marker any) any {
	action, fresh := rapid.IntRange(0, 5).Draw(t, "action"), marker
	if marker == nil {
		fresh = anyValue(t, 1)
	}
	switch v := value.(type) {
	case map[string]any:
		name := names.Draw(t, "new field")
		if len(v) > 0 && action > 0 {
			name = rapid.SampledFrom(slices.Sorted(maps.Keys(v))).Draw(t, "field")
		}
		switch {
		case action == 1 && marker == nil && len(v) > 1:
			delete(v, name)
		case action == 0 || v[name] == nil:
			v[name] = fresh
		default:
			v[name] = edit(t, v[name], marker)
		}
		return v
	case []any:
		i := rapid.IntRange(0, len(v)-1).Draw(t, "index")
		switch {
		case action == 0:
			return slices.Insert(v, i+rapid.IntRange(0, 1).Draw(t, "behind"), fresh)
		case action == 1 && marker == nil && len(v) > 1:
			return slices.Delete(v, i, i+1)
		case action == 2 && marker == nil:
			return rapid.Permutation(v).Draw(t, "order")
		}
		v[i] = edit(t, v[i], marker)
		return v
	}
	return fresh
}

func mutated(t *rapid.T, widget map[string]any) map[string]any {
	for range rapid.IntRange(1, 4).Draw(t, "mutations") {
		widget = edited(t, widget, nil)
	}
	return widget
}
