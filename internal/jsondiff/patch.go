package jsondiff

import (
	"encoding/json"
	"errors"
	"regexp"

	jsonpatch "github.com/evanphx/json-patch/v5"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/hooktrail/hooktrail/internal/kube/apitypes"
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

// MergePatch returns the JSON merge patch between two objects.
func MergePatch(from, to map[string]any) (patch map[string]any, err error) {
	before, beforeErr := json.Marshal(apitypes.Canonical(from))
	after, afterErr := json.Marshal(apitypes.Canonical(to))
	if err = errors.Join(beforeErr, afterErr); err != nil {
		return nil, err
	}
	text, err := jsonpatch.CreateMergePatch(before, after)
	if err != nil {
		return nil, err
	}
	return patch, kjson.Unmarshal(text, &patch)
}
