package webhook

import (
	"strings"

	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/record/ownership"
)

// operation is one step of a JSON patch. A patch that fails denies the write
// whatever the failure policy, so each step touches only what is known to exist.
type operation struct {
	Op    string `json:"op"`
	Path  string `json:"path"`
	Value any    `json:"value,omitzero"`
}

const (
	selfLinkPointer    = "/metadata/selfLink"
	annotationsPointer = "/metadata/annotations"
)

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

var recordPointer = annotationsPointer + "/" + pointerEscapes.Replace(record.Annotation)

func add(path string, value any) operation { return operation{Op: "add", Path: path, Value: value} }

func remove(path string) operation { return operation{Op: "remove", Path: path} }

// setSelfLink makes metadata.selfLink equal to text, or absent if text is empty.
func setSelfLink(object map[string]any, text string) []operation {
	current, present := objectAt(object, "metadata")["selfLink"].(string)
	switch {
	case text == "" && present:
		return []operation{remove(selfLinkPointer)}
	case text != current:
		return []operation{add(selfLinkPointer, text)}
	}
	return nil
}

// setRecord makes the record annotation equal to text, or absent if text is empty.
func setRecord(object map[string]any, text string) []operation {
	annotations := objectAt(object, "metadata", "annotations")
	current, present := annotations[record.Annotation].(string)
	switch {
	case text == "" && present && len(annotations) == 1:
		return []operation{remove(annotationsPointer)}
	case text == "" && present:
		return []operation{remove(recordPointer)}
	case text == current:
		return nil
	case annotations == nil:
		return []operation{add(annotationsPointer, map[string]string{record.Annotation: text})}
	}
	return []operation{add(recordPointer, text)}
}

// ownRecordKey adds the record's key to the annotations that a managedFields entry owns.
func ownRecordKey(object map[string]any, index int) []operation {
	if index == record.NoIndex {
		return nil
	}
	managers := ownership.Managers(object)
	if index >= len(managers) || !ownership.ClaimOf(managers[index]).Field("metadata").Field("annotations").Listed() {
		return nil
	}
	return []operation{add(managers[index].Pointer("metadata", "annotations", record.Annotation), struct{}{})}
}
