package jsondiff

import (
	"slices"

	"github.com/hooktrail/hooktrail/record"
)

// Equal reports whether two trees are the same JSON. Numbers may have been decoded into different types.
func Equal(a, b any) bool { return equal(a, b, false) }

// Alike is [Equal] with scalars compared by their text, as Terraform and a record's digests do.
func Alike(a, b any) bool { return equal(a, b, true) }

func equal(a, b any, byText bool) bool {
	switch x := a.(type) {
	case map[string]any:
		y, isObject := b.(map[string]any)
		if !isObject || len(x) != len(y) {
			return false
		}
		for name, value := range x {
			if other, found := y[name]; !found || !equal(value, other, byText) {
				return false
			}
		}
		return true
	case []any:
		y, isList := b.([]any)
		return isList && slices.EqualFunc(x, y, func(a, b any) bool { return equal(a, b, byText) })
	case nil:
		return b == nil
	case string, bool:
		if a == b || !byText {
			return a == b
		}
	}
	first, _ := record.ScalarText(a)
	second, isScalar := record.ScalarText(b)
	_, isString := b.(string)
	return isScalar && first == second && (byText || !isString)
}

// Covers reports whether whole has everything that part has. Its objects may have further fields.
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
	return Alike(whole, part)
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

// At returns the value at a path, or nil.
func At(tree any, path record.Path) any {
	_, value := record.NewLocator(tree).Locate(path)
	return value
}
