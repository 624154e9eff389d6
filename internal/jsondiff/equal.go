package jsondiff

import (
	"maps"
	"slices"

	"github.com/hooktrail/hooktrail/record"
)

// Equal reports whether two trees are the same JSON. Numbers may have been decoded into different types.
func Equal(a, b any) bool {
	switch x := a.(type) {
	case map[string]any:
		y, isObject := b.(map[string]any)
		return isObject && maps.EqualFunc(x, y, Equal)
	case []any:
		y, isList := b.([]any)
		return isList && slices.EqualFunc(x, y, Equal)
	case nil, string, bool:
		return a == b
	}
	_, isString := b.(string)
	return !isString && hasSameText(a, b)
}

func hasSameText(a, b any) bool {
	first, _ := record.ScalarText(a)
	second, isScalar := record.ScalarText(b)
	return isScalar && first == second
}

// Covers reports whether whole has everything that a configuration's part asks for. Its objects may have
// further fields, and scalars count by their text, as they do in Terraform.
func Covers(whole, part any) bool {
	switch p := part.(type) {
	case map[string]any:
		w, isObject := whole.(map[string]any)
		for name, value := range p {
			if value != nil && !Covers(w[name], value) {
				return false
			}
		}
		return isObject || whole == nil && len(p) == 0
	case []any:
		w, _ := whole.([]any)
		return slices.EqualFunc(w, p, Covers)
	}
	return whole == nil && part == nil || isScalar(part) && hasSameText(part, whole)
}

// Containers converts two values, of which one may be absent, to one container type.
func Containers[T map[string]any | []any](before, after any) (was, is T, ok bool) {
	was, wasOK := before.(T)
	is, isOK := after.(T)
	return was, is, wasOK && (isOK || after == nil) || isOK && before == nil
}

// Overlap reports whether one path or location lies at or below the other.
func Overlap[S ~[]E, E comparable](a, b S) bool {
	shorter := min(len(a), len(b))
	return slices.Equal(a[:shorter], b[:shorter])
}

// HasPrefix reports whether a path or location lies at or below prefix.
func HasPrefix[S ~[]E, E comparable](path, prefix S) bool {
	return len(prefix) <= len(path) && Overlap(path, prefix)
}

// At returns the value at a path, or nil. It reads each list on the way, so a loop should use a [record.Locator].
func At(tree any, path record.Path) any {
	_, value := record.NewLocator(tree).Locate(path)
	return value
}
