package record

import (
	"slices"
	"strconv"
)

// listKeys are the fields that identify an element, the most telling first.
// Admission sees no schema, so a key is whichever is unique in the list at hand.
var listKeys = []string{"mountPath", "devicePath", "name", byMetadataName, "containerPort", "port", "key", "topologyKey", "type"}

// byMetadataName is the one key that is not a direct field. It identifies embedded objects.
const byMetadataName = "metadata.name"

// listKey returns the first key that identifies every element of each list, or "".
func listKey(lists ...[]any) string {
	for _, key := range listKeys {
		if !slices.ContainsFunc(lists, func(list []any) bool { return !identifies(key, list) }) {
			return key
		}
	}
	return ""
}

func identifies(key string, list []any) bool {
	if len(list) == 0 {
		return true
	}
	// Most keys fail at the first element, before the set is worth making.
	if _, found := keyText(list[0], key); !found {
		return false
	}
	seen := make(map[string]bool, len(list))
	for _, element := range list {
		text, found := keyText(element, key)
		if !found || seen[text] {
			return false
		}
		seen[text] = true
	}
	return true
}

func keyText(element any, key string) (string, bool) {
	object, _ := element.(map[string]any)
	if key == byMetadataName {
		return keyText(object["metadata"], "name")
	}
	text, isScalar := ScalarText(object[key])
	return text, isScalar && text != ""
}

// identities returns each element's value of key or, with no key, its loose sum.
func identities(list []any, key string) []string {
	texts := make([]string, len(list))
	for i, element := range list {
		if key == "" {
			texts[i] = LooseSum(element)
		} else {
			texts[i], _ = keyText(element, key)
		}
	}
	return texts
}

// Steps returns the step that selects each element of a list.
func Steps(list []any) []Step {
	key := listKey(list)
	steps := make([]Step, len(list))
	if key == "" {
		for i, text := range numberRepeats(identities(list, "")) {
			steps[i] = Step{Key: ByContent, Value: text}
		}
		return steps
	}
	for i, text := range identities(list, key) {
		steps[i] = Step{Key: key, Value: text}
	}
	return steps
}

func numberRepeats(texts []string) []string {
	seen := make(map[string]int, len(texts))
	for i, text := range texts {
		if seen[text] > 0 {
			texts[i] += ":" + strconv.Itoa(seen[text])
		}
		seen[text]++
	}
	return texts
}

// OrderSum digests the order of a list's elements.
func OrderSum(list []any) string {
	var text []byte
	for _, identity := range identities(list, listKey(list)) {
		text = appendText(text, identity)
	}
	return hash(text, sumBytes)
}

// NoIndex stands for an element that is not there.
const NoIndex = -1

// Align pairs the elements of two versions of a list: by key, else by content,
// else by likeness. It returns for each element of after its index in before,
// or [NoIndex].
func Align(before, after []any) []int {
	origins := make([]int, len(after))
	key := listKey(before, after)
	was, is := identities(before, key), identities(after, key)

	// Settling both ends first pairs repeated elements, such as flags, with their neighbours.
	head, tail := 0, 0
	shorter := min(len(was), len(is))
	for ; head < shorter && was[head] == is[head]; head++ {
		origins[head] = head
	}
	for ; head+tail < shorter && was[len(was)-1-tail] == is[len(is)-1-tail]; tail++ {
		origins[len(is)-1-tail] = len(was) - 1 - tail
	}
	waiting := map[string][]int{}
	for i := head; i < len(was)-tail; i++ {
		waiting[was[i]] = append(waiting[was[i]], i)
	}
	for i := head; i < len(is)-tail; i++ {
		origins[i] = NoIndex
		if queue := waiting[is[i]]; len(queue) > 0 {
			origins[i], waiting[is[i]] = queue[0], queue[1:]
		}
	}
	if key == "" {
		pairAlike(before, after, origins)
	}
	return origins
}

// Unpaired returns the indexes below length that no origin refers to.
func Unpaired(origins []int, length int) []int {
	paired := make([]bool, length)
	for _, origin := range origins {
		if origin != NoIndex {
			paired[origin] = true
		}
	}
	var rest []int
	for i, isPaired := range paired {
		if !isPaired {
			rest = append(rest, i)
		}
	}
	return rest
}
