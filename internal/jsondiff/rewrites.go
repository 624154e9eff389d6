package jsondiff

import (
	"slices"

	"github.com/hooktrail/hooktrail/record"
)

// mostComparisons keeps the search for rewrites short.
const mostComparisons = 1 << 14

// Rewrites finds the new elements of a list that are versions of lost ones. It returns, by the
// index of each, those of its originals. A version with a similar value excludes the others.
//
//	lost   {key: k, value: v1}
//	new    {key: k, value: v2}   {key: k, value: other}   only the first
func Rewrites(before, after []any, origins []int) map[int][]int {
	var added []int
	for i, origin := range origins {
		if origin == record.NoIndex {
			added = append(added, i)
		}
	}
	lost, originals := record.Unpaired(origins, len(before)), map[int][]int{}
	for n, original := range lost {
		candidates := added
		// In a list that is rewritten whole, only the elements in about the same place are compared.
		if reach := mostComparisons / len(lost); len(added) > reach {
			candidates = added[min(max(n-reach/2, 0), len(added)):min(n+reach/2+1, len(added))]
		}
		versions := slices.DeleteFunc(slices.Clone(candidates), func(i int) bool { return !IsVersionOf(before[original], after[i]) })
		isDistant := func(i int) bool {
			return slices.ContainsFunc(rewrittenFields(before[original], after[i]), func(r rewrite) bool { return !areSimilar(r.before, r.after) })
		}
		if similar := slices.DeleteFunc(slices.Clone(versions), isDistant); len(similar) > 0 {
			versions = similar
		}
		for _, i := range versions {
			originals[i] = append(originals[i], original)
		}
	}
	return originals
}
