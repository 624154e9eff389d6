package record

// NoIndex stands for an element that is not there.
const NoIndex = -1

// Location is a path with positions: the place of a value in one particular object.
type Location []Position

// Position is a field if Index is [NoIndex], and otherwise a list element.
type Position struct {
	Field string
	Index int
}

// Locator resolves paths in one object, indexing each list once. The object
// must not change while the locator is in use.
type Locator struct {
	object  any
	indexes map[listIndex]map[string]int
}

type listIndex struct {
	first *any
	key   string
}

// NewLocator returns a locator for a JSON tree.
func NewLocator(object any) *Locator {
	return &Locator{object: object, indexes: map[listIndex]map[string]int{}}
}

// Locate follows a path. The value is nil if nothing is there. The location is
// as long as the path unless an element is missing or ambiguous; then it ends
// at that element's list.
func (l *Locator) Locate(path Path) (Location, any) {
	location := make(Location, 0, len(path))
	value := l.object
	for _, step := range path {
		if !step.IsElement() {
			object, _ := value.(map[string]any)
			location, value = append(location, Position{step.Field, NoIndex}), object[step.Field]
			continue
		}
		list, _ := value.([]any)
		index := l.find(list, step)
		if index == NoIndex {
			return location, nil
		}
		location, value = append(location, Position{Index: index}), list[index]
	}
	return location, value
}

func (l *Locator) find(list []any, step Step) int {
	if len(list) == 0 {
		return NoIndex
	}
	id := listIndex{&list[0], step.Key}
	if l.indexes[id] == nil {
		l.indexes[id] = indexBy(list, step.Key)
	}
	if index, found := l.indexes[id][step.Value]; found {
		return index
	}
	return NoIndex
}

func indexBy(list []any, key string) map[string]int {
	texts := namesBy(key, list)
	index := make(map[string]int, len(texts))
	for i, text := range texts {
		if _, repeated := index[text]; repeated {
			i = NoIndex
		}
		index[text] = i
	}
	return index
}
