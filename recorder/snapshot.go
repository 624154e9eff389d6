package recorder

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

// Snapshot returns the part of an object that can be recorded, in a form fit to
// travel with the request: long strings are abridged, and a Secret's data and
// annotations are replaced by digests under key.
func Snapshot(object map[string]any, key []byte) map[string]any {
	snapshot := make(map[string]any, len(object))
	for name, value := range object {
		if value != nil && name != "apiVersion" && name != "kind" && name != "metadata" && name != "status" {
			snapshot[name] = abridge(value)
		}
	}
	whole, _ := object["metadata"].(map[string]any)
	metadata := map[string]any{}
	for _, name := range jsondiff.WritableMetadata {
		if whole[name] != nil {
			metadata[name] = abridge(whole[name])
		}
	}
	snapshot["metadata"] = metadata
	annotations, _ := metadata["annotations"].(map[string]any)
	delete(annotations, record.Annotation)
	delete(annotations, jsondiff.RevisionAnnotation)

	if record.SubjectOf(object).IsSecret() {
		for field, secrets := range map[string]any{"data": snapshot["data"], "stringData": snapshot["stringData"], "annotations": annotations} {
			values, _ := secrets.(map[string]any)
			for name, value := range values {
				text, _ := record.ScalarText(value)
				// Equal values get different digests, or the length of a compressed snapshot would give them away.
				values[name] = keyedDigest(key, field+" "+name+" "+text)
			}
		}
	}
	return snapshot
}

// abridge copies a tree without its null fields.
func abridge(value any) any {
	switch v := value.(type) {
	case map[string]any:
		object := make(map[string]any, len(v))
		for name, child := range v {
			if child != nil {
				object[name] = abridge(child)
			}
		}
		return object
	case []any:
		list := make([]any, len(v))
		for i, element := range v {
			list[i] = abridge(element)
		}
		return list
	case string:
		if short := record.Abridge(v); short != v {
			return short
		}
	}
	return value
}

func keyedDigest(key []byte, text string) string {
	const length = 12
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(text))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil)[:length])
}
