package record

import (
	"slices"
	"strconv"
	"strings"
)

// namingFields are the fields by which a path may name an element, the most telling first. A name
// only has to be unique in the list at hand. It does not say that two lists have the same element.
var namingFields = []string{"mountPath", "devicePath", "name", byMetadataName, "containerPort", "port", "key", "topologyKey", "type"}

// byMetadataName is the one naming field that is not a direct field. It names embedded objects.
const byMetadataName = "metadata.name"

// namedByValue are the lists whose elements tell an auditor much, and can hold no secret.
var namedByValue = []string{"finalizers", "add", "drop"}

// Steps returns the step that selects each element of the list in a field.
func Steps(field string, list []any) []Step {
	key := namingField(list)
	if slices.Contains(namedByValue, field) && isNamedBy(ByValue, list) {
		key = ByValue
	}
	steps := make([]Step, len(list))
	for i, name := range namesBy(key, list) {
		steps[i] = Step{Key: key, Value: name}
	}
	return steps
}

func namingField(list []any) string {
	if i := slices.IndexFunc(namingFields, func(key string) bool { return isNamedBy(key, list) }); i >= 0 {
		return namingFields[i]
	}
	return ByContent
}

// isNamedBy reports whether the key gives every element a name of its own.
func isNamedBy(key string, list []any) bool {
	seen := map[string]bool{}
	for _, element := range list {
		name := nameBy(key, element)
		if name == "" || seen[name] || key == ByValue && strings.HasPrefix(name, abridgedMark) {
			return false
		}
		seen[name] = true
	}
	return true
}

func nameBy(key string, element any) string {
	object, _ := element.(map[string]any)
	switch key {
	case ByContent:
		return contentName(element)
	case byMetadataName:
		return nameBy("name", object["metadata"])
	case ByValue:
	default:
		element = object[key]
	}
	text, _ := ScalarText(element)
	return text
}

// namesBy numbers the repeats among elements that go by their content.
func namesBy(key string, list []any) []string {
	names, seen := make([]string, len(list)), map[string]int{}
	for i, element := range list {
		name := nameBy(key, element)
		if names[i] = name; key == ByContent && seen[name] > 0 {
			names[i] += ":" + strconv.Itoa(seen[name])
		}
		seen[name]++
	}
	return names
}

// OrderSum digests the order of a list's elements.
func OrderSum(list []any) string {
	var text []byte
	key := namingField(list)
	for _, element := range list {
		text = appendText(text, nameBy(key, element))
	}
	return hash(text, sumBytes)
}
