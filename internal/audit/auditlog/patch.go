package auditlog

import (
	"encoding/json"

	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
)

// operation is one step of a JSON patch.
type operation struct {
	Op    string `json:"op"`
	Path  string `json:"path"`
	From  string `json:"from"`
	Value any    `json:"value"`
}

var unescapeToken = strings.NewReplacer("~1", "/", "~0", "~")

func tokens(pointer string) []string {
	tokens := strings.Split(pointer, "/")[1:]
	for i, token := range tokens {
		tokens[i] = unescapeToken.Replace(token)
	}
	return tokens
}

// applied returns the patched object. The log has the object as it was sent, while the patch was made for
// the object with its defaults. So missing parents are supplied, and a step that still does not fit is left out.
func applied(object map[string]any, patch []operation) map[string]any {
	options := jsonpatch.NewApplyOptions()
	options.EnsurePathExistsOnAdd = true
	for _, o := range patch {
		step, _ := json.Marshal([]operation{o}) // It was decoded from JSON.
		if patched, err := jsondiff.Patched(object, step, options); err == nil {
			object = patched
		}
	}
	return object
}
