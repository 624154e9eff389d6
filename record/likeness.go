package record

import (
	"cmp"
	"slices"
)

// mostComparisons keeps alignment linear. Past it, an edited element without a
// key counts as one removed and one added.
const mostComparisons = 1024

// pairAlike pairs objects that [Align] left over, the most alike first.
func pairAlike(before, after []any, origins []int) {
	gone := Unpaired(origins, len(before))
	var come []int
	for i, origin := range origins {
		if origin == NoIndex {
			come = append(come, i)
		}
	}
	if len(gone)*len(come) == 0 || len(gone)*len(come) > mostComparisons {
		return
	}
	type candidate struct {
		before, after int
		likeness      float64
	}
	var candidates []candidate
	newFacts := make([]facts, len(come))
	for n, j := range come {
		newFacts[n] = factsOf(after[j])
	}
	for _, i := range gone {
		oldFacts := factsOf(before[i])
		for n, j := range come {
			if likeness := oldFacts.likeness(newFacts[n]); likeness > 0 && !namedApart(before[i], after[j]) {
				candidates = append(candidates, candidate{i, j, likeness})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.likeness, a.likeness) })
	taken := map[int]bool{}
	for _, c := range candidates {
		if !taken[c.before] && origins[c.after] == NoIndex {
			taken[c.before], origins[c.after] = true, c.before
		}
	}
}

// namedApart reports whether the first key that both elements have differs.
func namedApart(a, b any) bool {
	for _, key := range listKeys {
		first, inFirst := keyText(a, key)
		second, inSecond := keyText(b, key)
		if inFirst && inSecond {
			return first != second
		}
	}
	return false
}

// facts is the set of an object's scalars, each with the name of its field.
type facts map[[2]string]bool

func factsOf(element any) facts {
	f := facts{}
	if _, isObject := element.(map[string]any); isObject {
		f.gather("", element)
	}
	return f
}

func (f facts) gather(field string, value any) {
	switch v := value.(type) {
	case map[string]any:
		for name, child := range v {
			f.gather(name, child)
		}
	case []any:
		for _, element := range v {
			f.gather(field, element)
		}
	default:
		if text, _ := ScalarText(v); !IsBlank(field, v) {
			f[[2]string{field, text}] = true
		}
	}
}

// likeness is the share of facts in common, or 0 if the smaller set shares less than half.
func (f facts) likeness(other facts) float64 {
	if len(other) < len(f) {
		f, other = other, f
	}
	shared := 0
	for fact := range f {
		if other[fact] {
			shared++
		}
	}
	if shared == 0 || 2*shared < len(f) {
		return 0
	}
	return float64(shared) / float64(len(f)+len(other)-shared)
}
