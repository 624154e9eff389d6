// Package original finds the value that an injection replaced. A record has only its digest, so the package
// tries likely values, and a match is certain.
package original

import (
	"iter"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/apitypes"
	"github.com/hooktrail/hooktrail/record"
)

// longestText bounds the texts whose parts are tried, and mostTries the parts of one value.
const (
	longestText = 512
	mostTries   = 4096
)

// Find returns the value that an entry changed or removed, or nil. It tries common words, numbers and
// quantities, and the parts of the present text: mirror.example/nginx:1 gives nginx:1.
// In a list it tries that for one text at a time.
func Find(object map[string]any, e record.Entry) any {
	if e.Was == "" || e.Op != record.Changed && e.Op != record.Removed {
		return nil
	}
	present := jsondiff.At(object, e.Path)
	if text, isCommon := common()[e.Was]; isCommon {
		return typed(text, object, e.Path, present)
	}
	tries := mostTries
	for candidate := range variantsOf(present) {
		if e.Replaced(candidate) {
			return candidate
		}
		if tries--; tries == 0 {
			break
		}
	}
	return nil
}

// variantsOf yields a value with one of its texts replaced by a part of that.
func variantsOf(value any) iter.Seq[any] {
	return func(yield func(any) bool) {
		var children []any
		var with func(i int, child any) any
		switch v := value.(type) {
		case string:
			_ = slices.ContainsFunc(partsOf(v), func(part string) bool { return !yield(part) })
		case []any:
			children, with = v, func(i int, child any) any { return slices.Replace(slices.Clone(v), i, i+1, child) }
		case map[string]any:
			names := slices.Sorted(maps.Keys(v))
			for _, name := range names {
				children = append(children, v[name])
			}
			with = func(i int, child any) any { return jsondiff.With(v, record.FieldPath(names[i]), child) }
		}
		for i, child := range children {
			for variant := range variantsOf(child) {
				if !yield(with(i, variant)) {
					return
				}
			}
		}
	}
}

// partsOf returns a text's beginnings and ends. Each end that follows a slash also comes without an image's digest or tag.
func partsOf(text string) []string {
	if len(text) > longestText {
		return nil
	}
	var parts []string
	for i := range text {
		parts = append(parts, text[:i], text[i:])
		if i == 0 || text[i-1] == '/' {
			unpinned, _, _ := strings.Cut(text[i:], "@")
			parts = append(parts, unpinned, strings.TrimSuffix(unpinned, ":latest"))
		}
	}
	return parts
}

// common maps digests to the values that configurations and the API server's defaults often have.
var common = sync.OnceValue(func() map[string]string {
	texts := strings.Fields(`true false yes no on off enabled disabled Always IfNotPresent Never OnFailure ClusterFirst Default None default default-scheduler
		ClusterIP NodePort LoadBalancer Cluster Local TCP UDP RollingUpdate Recreate OnDelete Allow Forbid Replace
		RuntimeDefault Unconfined File Filesystem ReadWriteOnce Retain Delete standard 25%`)
	for n := range 10_001 {
		texts = append(texts, strconv.Itoa(n))
	}
	for n := 1; n <= 2048; n++ {
		for _, unit := range []string{"m", "Ki", "Mi", "Gi", "Ti", "M", "G"} {
			texts = append(texts, strconv.Itoa(n)+unit)
		}
	}
	bySum := map[string]string{record.Sum(""): ""}
	for _, text := range texts {
		bySum[record.Sum(text)] = text
	}
	return bySum
})

// typed gives a text the JSON type of its field, since a digest is the same for 1 and "1".
func typed(text string, object map[string]any, path record.Path, present any) any {
	goType := apitypes.RootOf(object).At(path).Type
	if _, isString := present.(string); isString || present == nil && goType != nil && goType.Kind() == reflect.String {
		return text
	}
	if number, err := strconv.ParseInt(text, 10, 64); err == nil {
		return number
	}
	if text == "true" || text == "false" {
		return text == "true"
	}
	return text
}
