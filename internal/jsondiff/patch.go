package jsondiff

import (
	"encoding/json"
	"regexp"

	jsonpatch "github.com/evanphx/json-patch/v5"
	kjson "k8s.io/apimachinery/pkg/util/json"
)

var endsInIndex = regexp.MustCompile(`/\d+$`)

// Patched applies a JSON patch as the API server does. That uses version 4 of the library, in which a missing field can be replaced.
func Patched(object map[string]any, patch []byte, options *jsonpatch.ApplyOptions) (result map[string]any, err error) {
	operations, err := jsonpatch.DecodePatch(patch)
	if err != nil {
		return nil, err
	}
	for _, o := range operations {
		if path, _ := o.Path(); o.Kind() == "replace" && !endsInIndex.MatchString(path) {
			o["op"] = new(json.RawMessage(`"add"`))
		}
	}
	text, err := json.Marshal(object)
	if err == nil {
		text, err = operations.ApplyWithOptions(text, options)
	}
	if err == nil {
		err = kjson.Unmarshal(text, &result)
	}
	return result, err
}
