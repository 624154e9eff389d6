package record

import "strings"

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
	spans, index := locator.spansIn(list), location[len(location)-1].Index
	if s, found := spans[previous]; found && index <= s.first && index < s.last {
		return true
	}
	s, found := spans[next]
	return found && s.first < index && s.last <= index
}

// span is the first and the last index of the elements that have one digest.
type span struct{ first, last int }

// spansIn returns the spans of a list that is not empty, by digest.
func (l *Locator) spansIn(list []any) map[string]span {
	if spans, known := l.spans[&list[0]]; known {
		return spans
	}
	spans := make(map[string]span, len(list))
	for i, sum := range identities(list, "") {
		s, isRepeat := spans[sum]
		if !isRepeat {
			s.first = i
		}
		s.last = i
		spans[sum] = s
	}
	l.spans[&list[0]] = spans
	return spans
}
