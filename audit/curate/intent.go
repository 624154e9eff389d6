package curate

import (
	"maps"

	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/record/ownership"
)

// contentOf returns the part of an object that records cover. It shares values with the object.
func contentOf(object map[string]any) map[string]any {
	content := maps.Clone(object)
	delete(content, "apiVersion")
	delete(content, "kind")
	delete(content, "status")
	whole, _ := object["metadata"].(map[string]any)
	annotations, _ := whole["annotations"].(map[string]any)
	annotations = maps.Clone(annotations)
	delete(annotations, record.Annotation)
	delete(annotations, "deployment.kubernetes.io/revision")
	content["metadata"] = map[string]any{
		"labels": whole["labels"], "annotations": annotations, "finalizers": whole["finalizers"], "ownerReferences": whole["ownerReferences"],
	}
	return content
}

// owned returns as much of a value as the claim covers, or nil.
func owned(field string, value any, claim ownership.Claim) any {
	if field == "resources" || field == "securityContext" || field == "metadata" {
		// Typed resources send these empty, which reads like owning them whole.
		if _, isObject := value.(map[string]any); isObject {
			claim = claim.Opened()
		}
	}
	if !claim.Any() {
		return nil
	}
	if claim.Whole() {
		return value
	}
	switch v := value.(type) {
	case map[string]any:
		object := map[string]any{}
		for name, child := range v {
			if kept := owned(name, child, claim.Field(name)); kept != nil {
				object[name] = kept
			}
		}
		return object
	case []any:
		list := []any{}
		for i, elementClaim := range claim.Elements(v) {
			if kept := owned("", v[i], elementClaim); kept != nil {
				list = append(list, kept)
			}
		}
		return list
	}
	return value
}
