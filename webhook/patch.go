package webhook

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/record"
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
	managersPointer    = "/metadata/managedFields"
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
	return []operation{add(ownership.Managers(object)[index].Pointer("metadata", "annotations", record.Annotation), struct{}{})}
}

// note is an entry of managedFields whose manager owns no real field. It is absent if its fields are nil.
type note struct {
	manager string
	fields  map[string]any
}

// setNotes makes managedFields hold these notes, and no others of their managers. It shifts the positions in that list.
func setNotes(object map[string]any, notes ...note) []operation {
	entries, _ := objectAt(object, "metadata")["managedFields"].([]any)
	var patch []operation
	for i, entry := range slices.Backward(entries) {
		has := asObject(entry)
		switch n := slices.IndexFunc(notes, func(n note) bool { return has["manager"] == n.manager }); {
		case n < 0:
		case notes[n].fields != nil && jsondiff.Equal(has["fieldsV1"], notes[n].fields):
			notes[n].fields = nil
		default:
			patch = append(patch, remove(managersPointer+"/"+strconv.Itoa(i)))
		}
	}
	for _, n := range notes {
		// A first entry would have the API server start to track ownership. It merges old entries of the operation Update, but never those of Apply.
		if n.fields != nil && len(entries) > 0 {
			patch = append(patch, add(managersPointer+"/-", map[string]any{
				"manager": n.manager, "operation": "Apply", "apiVersion": record.SubjectOf(object).APIVersion, "fieldsType": "FieldsV1", "fieldsV1": n.fields,
			}))
		}
	}
	return patch
}
