package webhook

import (
	"slices"
	"strings"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

// uniqueKeys names the lists in which the API server refuses a key twice. There a second element with
// that key is a repeat even if it differs, as it does once a later webhook has rewritten the first.
var uniqueKeys = map[string]string{"containers": "name", "initContainers": "name", "volumes": "name", "volumeMounts": "mountPath"}

// listVersion is a list in one round. Each element has a digest, and an identity that its repeats share.
type listVersion struct {
	elements         []any
	sums, identities []string
}

func versionOf(field string, list []any) listVersion {
	v := listVersion{list, make([]string, len(list)), make([]string, len(list))}
	for i, element := range list {
		v.sums[i] = record.Sum(element)
		v.identities[i] = v.sums[i]
		if key, _ := asObject(element)[uniqueKeys[field]].(string); key != "" && uniqueKeys[field] != "" {
			v.identities[i] = "key " + record.Abridge(key)
		}
	}
	return v
}

// origins is [jsondiff.Align] for a list whose keys may have ceased to be unique. It pairs equal
// elements in their order first, so that of two with one key the unchanged one is the original.
func (v listVersion) origins(earlier listVersion) []int {
	origins := slices.Repeat([]int{record.NoIndex}, len(v.sums))
	next := max(0, jsondiff.IndexOfRun(v.sums, earlier.sums))
	for origin, sum := range earlier.sums {
		if skipped := slices.Index(v.sums[next:], sum); skipped >= 0 {
			origins[next+skipped], next = origin, next+skipped+1
		}
	}
	v.startRunsAtFlags(origins)

	free, steps := jsondiff.Unpaired(origins, len(earlier.sums)), record.Steps("", earlier.elements)
	pair := func(isSame func(i, origin int) bool) {
		for i := range origins {
			if at := slices.IndexFunc(free, func(origin int) bool { return isSame(i, origin) }); at >= 0 && origins[i] == record.NoIndex {
				origins[i], free = free[at], slices.Delete(free, at, at+1)
			}
		}
	}
	pair(func(i, origin int) bool { return v.identities[i] == earlier.identities[origin] })
	pair(func(i, origin int) bool {
		key, isKeyed := record.ScalarText(asObject(v.elements[i])[steps[origin].Key])
		return isKeyed && key == steps[origin].Value || i == origin && len(v.sums) == len(earlier.sums)
	})
	return origins
}

// startRunsAtFlags settles which of two equal flags is new. From [-e a] to [-e b -e a], it is [-e b] and not [b -e].
func (v listVersion) startRunsAtFlags(origins []int) {
	for start := 1; start < len(origins); start++ {
		if origins[start] != record.NoIndex || origins[start-1] == record.NoIndex || isFlag(v.elements[start]) {
			continue
		}
		last := start
		for last+1 < len(origins) && origins[last+1] == record.NoIndex {
			last++
		}
		if isFlag(v.elements[last]) && v.sums[last] == v.sums[start-1] {
			origins[last], origins[start-1] = origins[start-1], record.NoIndex
		}
		start = last
	}
}

func isFlag(element any) bool {
	text, _ := element.(string)
	return strings.HasPrefix(text, "-")
}

// newUnits groups the indexes of a list's new elements. A flag and its values are one unit, because
// the 2 of a new `--level 2` is no repeat of that in `--threads 2`. Any other element stands alone.
func newUnits(list []any, origins []int) [][]int {
	var units [][]int
	inFlag := false
	for i, origin := range origins {
		text, isText := list[i].(string)
		switch {
		case origin != record.NoIndex:
			inFlag = false
		case inFlag && isText && !isFlag(text):
			units[len(units)-1] = append(units[len(units)-1], i)
		default:
			units, inFlag = append(units, []int{i}), isFlag(text) && !strings.Contains(text, "=")
		}
	}
	return units
}
