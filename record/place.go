package record

import (
	"slices"
	"strings"
)

// placeSeparator is in no digest.
const placeSeparator = ".."

// PlaceOf returns the [Entry.Place] of an element: the digests of its nearest
// neighbours that count. At an end of the list, that side is empty.
func PlaceOf(list []any, index int, counts func(index int) bool) string {
	neighbour := func(step int) string {
		for i := index + step; 0 <= i && i < len(list); i += step {
			if counts(i) {
				return LooseSum(list[i])
			}
		}
		return ""
	}
	return neighbour(-1) + placeSeparator + neighbour(1)
}

// isDisplaced reports whether a neighbour that the entry names is now only on
// the element's other side. One that is gone says nothing.
//
//	place    a..b
//	[a, new, element]   no
//	[a, b, element]     yes
func (e Entry) isDisplaced(locator *Locator, location Location) bool {
	previous, next, hasPlace := strings.Cut(e.Place, placeSeparator)
	if !hasPlace || !e.Path.Last().IsElement() {
		return false
	}
	_, value := locator.Locate(e.Path[:len(e.Path)-1])
	list, _ := value.([]any)
	sums, index := identities(list, ""), location[len(location)-1].Index
	before, after := sums[:index], sums[index+1:]
	return slices.Contains(after, previous) && !slices.Contains(before, previous) ||
		slices.Contains(before, next) && !slices.Contains(after, next)
}
