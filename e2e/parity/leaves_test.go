package parity

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// leaves holds the text of each scalar and each empty collection in a document, by path.
type leaves map[string]string

const absent = "absent"

func (l leaves) at(path string) string { return cmp.Or(l[path], absent) }

// walk visits the leaves of a decoded JSON document.
func walk(path string, value any, visit func(path string, value any)) {
	if object, isObject := value.(map[string]any); isObject && len(object) > 0 {
		for key, child := range object {
			walk(strings.TrimPrefix(path+"."+key, "."), child, visit)
		}
	} else if list, isList := value.([]any); isList && len(list) > 0 {
		for i, child := range list {
			walk(fmt.Sprintf("%s[%d]", path, i), child, visit)
		}
	} else {
		visit(path, value)
	}
}

// spell gives leaves of different JSON types different texts.
func spell(value any) string {
	switch value := value.(type) {
	case nil:
		return "null"
	case string:
		return fmt.Sprintf("%q", value)
	case map[string]any:
		return "{}"
	default:
		return fmt.Sprint(value)
	}
}

// within tells whether a path is another or lies below it.
func within(path, outer string) bool {
	rest, found := strings.CutPrefix(path, outer)
	return found && (outer == "" || rest == "" || rest[0] == '.' || rest[0] == '[')
}

// differingPaths returns, in order, the paths at which two documents differ. Where one has a leaf and the other has
// children, only the children are listed, except that an unknown value stands for all that it replaces.
func differingPaths(a, b leaves) []string {
	paths := slices.DeleteFunc(keysOfBoth(a, b), func(path string) bool { return a[path] == b[path] })
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		return slices.ContainsFunc(paths, func(other string) bool {
			return other != path && (b[other] == unknown && within(path, other) || b[path] != unknown && within(other, path))
		})
	})
}

// keysOfBoth returns the sorted union of two maps' keys.
func keysOfBoth[M ~map[string]V, V any](a, b M) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}

// difference is one place where the wrapped run departs from the plain one.
type difference struct {
	subject, path  string
	plain, wrapped string
}

// compareSnapshots returns every difference, in a stable order. State writes a dynamic attribute as its value and its
// type, and a type is reported only where all values agree, since it would repeat them.
func compareSnapshots(plain, wrapped map[string]leaves) []difference {
	var differences []difference
	for _, subject := range keysOfBoth(plain, wrapped) {
		p, w := plain[subject], wrapped[subject]
		if p == nil || w == nil {
			differences = append(differences, difference{subject, "(exists)", fmt.Sprint(p != nil), fmt.Sprint(w != nil)})
			continue
		}
		var values, types []difference
		for _, path := range differingPaths(p, w) {
			d := difference{subject, path, p.at(path), w.at(path)}
			if within(path, "type") || within(path, "object.type") || within(path, "manifest.type") {
				types = append(types, d)
			} else {
				values = append(values, d)
			}
		}
		if len(values) == 0 {
			values = types
		}
		differences = append(differences, values...)
	}
	return differences
}
