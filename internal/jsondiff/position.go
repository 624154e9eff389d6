package jsondiff

import (
	"maps"

	"github.com/hooktrail/hooktrail/record"
)

// Counterparts returns the position in other of each element of list, or [record.NoIndex]. Two elements
// at one position that have no other partner are a pair, as all at one position are for kubernetes_manifest.
func Counterparts(other, list []any) []int {
	positions := record.Align(other, list)
	for _, i := range record.Unpaired(positions, len(other)) {
		if i < len(list) && positions[i] == record.NoIndex {
			positions[i] = i
		}
	}
	return positions
}

// ScalarsBeside returns a value with the further scalars that source has in each of its objects.
//
//	value   {port: 81, probe: {path: /}}
//	source  {port: 80, targetPort: 80, probe: {path: /, scheme: HTTP}, secret: {mode: 420}}
//	result  {port: 81, targetPort: 80, probe: {path: /, scheme: HTTP}}
func ScalarsBeside(value, source any) any {
	switch v := value.(type) {
	case map[string]any:
		result := maps.Clone(v)
		from, _ := source.(map[string]any)
		for name, child := range from {
			if _, isScalar := record.ScalarText(child); v[name] != nil {
				result[name] = ScalarsBeside(v[name], child)
			} else if isScalar {
				result[name] = child
			}
		}
		return result
	case []any:
		from, _ := source.([]any)
		result := make([]any, len(v))
		for i, position := range Counterparts(from, v) {
			if result[i] = v[i]; position == i {
				result[i] = ScalarsBeside(v[i], from[i])
			}
		}
		return result
	}
	return value
}
