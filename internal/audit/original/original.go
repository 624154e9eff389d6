// Package original finds the value that an injection replaced. A record has only its digest, so the package
// tries likely values, and a match is certain.
package original

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/apitypes"
	"github.com/hooktrail/hooktrail/record"
)

// longestText bounds the texts whose parts are tried.
const longestText = 512

// Find returns the scalar that an entry changed or removed, or nil. It tries common words, numbers and
// quantities, the object's other texts in that place, and their parts: mirror.example/nginx:1 gives nginx:1.
func Find(object map[string]any, e record.Entry) any {
	if e.Was == "" || !e.WasFields.IsZero() || e.Op != record.Changed && e.Op != record.Removed {
		return nil
	}
	present := jsondiff.At(object, e.Path)
	if text, isCommon := common()[e.Was]; isCommon {
		return typed(text, object, e.Path, present)
	}
	// A rewritten element of a list such as args is recorded as one removal and one addition.
	relatives := []any{present}
	if e.Path.Last().IsElement() {
		relatives, _ = jsondiff.At(object, e.Path[:len(e.Path)-1]).([]any)
	}
	for _, relative := range relatives {
		text, _ := relative.(string)
		parts := partsOf(text)
		if i := slices.IndexFunc(parts, func(part string) bool { return record.Sum(part) == e.Was }); i >= 0 {
			return parts[i]
		}
	}
	return nil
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
