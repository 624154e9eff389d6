package jsondiff

import (
	"maps"

	"github.com/hooktrail/hooktrail/record"
)

// With returns a copy of an object in which a path of fields leads to value. A nil
// value removes the field, and the objects that this leaves empty.
func With(object map[string]any, path record.Path, value any) map[string]any {
	if value == nil && At(object, path) == nil {
		return object
	}
	name, result := path[0].Field, make(map[string]any, len(object)+1)
	maps.Copy(result, object)
	if len(path) > 1 {
		child, _ := object[name].(map[string]any)
		if child = With(child, path[1:], value); len(child) > 0 {
			value = child
		}
	}
	if result[name] = value; value == nil {
		delete(result, name)
	}
	return result
}
