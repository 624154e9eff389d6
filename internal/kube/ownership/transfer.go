package ownership

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/value"

	"github.com/hooktrail/hooktrail/internal/kube/schema"
	"github.com/hooktrail/hooktrail/record"
)

// FieldPath spells a location in an object as managedFields does. It ends early at a value that is owned as a whole.
func FieldPath(s schema.Schema, object map[string]any, location record.Location) fieldpath.Path {
	var path fieldpath.Path
	var at any = object
	for _, position := range location {
		if at != nil && s.IsAtomic(at) {
			break
		}
		if position.Index == record.NoIndex {
			fields, _ := at.(map[string]any)
			path, at, s = append(path, fieldpath.FieldNameElement(position.Field)), fields[position.Field], s.Member(position.Field)
			continue
		}
		list, _ := at.([]any)
		keys, _ := s.Keys()
		if at, s = list[position.Index], s.Element(); len(keys) == 0 {
			path = append(path, fieldpath.ValueElement(value.NewValueInterface(at)))
			continue
		}
		var key value.FieldList
		for name, part := range s.KeyOf(at, keys) {
			key = append(key, value.Field{Name: name, Value: value.NewValueInterface(part)})
		}
		key.Sort()
		path = append(path, fieldpath.PathElement{Key: &key})
	}
	return path
}

// Transfer returns the object's managedFields with the paths, and all below them, given to one manager and
// taken from all others. The manager is known by its name and by whether it applies, and gets an entry if it has none.
func Transfer(object map[string]any, to Manager, paths []fieldpath.Path) ([]any, error) {
	metadata, _ := object["metadata"].(map[string]any)
	entries, _ := metadata["managedFields"].([]any)
	entries, managers := slices.Clone(entries), Managers(object)
	isHeir := func(m Manager) bool { return m.Name == to.Name && m.Applied == to.Applied && m.Subresource == "" }
	if !slices.ContainsFunc(managers, isHeir) {
		operation := map[bool]string{true: "Apply", false: "Update"}[to.Applied]
		managers = append(managers, Manager{Name: to.Name, Applied: to.Applied, Index: len(entries), Fields: map[string]any{}})
		entries = append(entries, map[string]any{"manager": to.Name, "operation": operation, "apiVersion": object["apiVersion"], "fieldsType": "FieldsV1"})
	}
	transferred := fieldpath.NewSet(paths...)
	for _, m := range managers {
		fields, err := editSet(m.Fields, func(owned *fieldpath.Set) *fieldpath.Set {
			if owned = owned.RecursiveDifference(transferred); isHeir(m) {
				return owned.Union(transferred)
			}
			return owned
		})
		if err != nil {
			return nil, err
		}
		entry, _ := entries[m.Index].(map[string]any)
		entry = maps.Clone(entry)
		entry["fieldsV1"], entries[m.Index] = fields, entry
	}
	return entries, nil
}

func editSet(fieldsV1 map[string]any, edit func(*fieldpath.Set) *fieldpath.Set) (edited map[string]any, err error) {
	text, err := json.Marshal(fieldsV1)
	set := fieldpath.NewSet()
	if err == nil {
		err = set.FromJSON(bytes.NewReader(text))
	}
	if err == nil {
		text, err = edit(set).ToJSON()
	}
	if err == nil {
		err = json.Unmarshal(text, &edited)
	}
	return edited, err
}

// Paths returns all that the manager owns.
func (m Manager) Paths() []fieldpath.Path {
	var paths []fieldpath.Path
	_, _ = editSet(m.Fields, func(owned *fieldpath.Set) *fieldpath.Set { // What cannot be read has no paths.
		owned.Iterate(func(path fieldpath.Path) { paths = append(paths, path.Copy()) })
		return owned
	})
	return paths
}
