package record

import (
	"encoding/json"
	"errors"
	"strconv"
)

const fieldSumBytes = 6

// Fields digests an object field by field, with the elements of each list
// folded together. An audit that reads only metadata can see from it which fields an injected value has.
type Fields struct {
	// Sum covers this field's scalars and their positions. It is empty if all are blank.
	Sum    string
	Nested map[string]Fields
}

// FieldsOf digests an object or list. It returns the zero value for a scalar.
func FieldsOf(value any) Fields {
	if _, isScalar := ScalarText(value); isScalar {
		return Fields{}
	}
	var root column
	root.add("", nil, value)
	return root.digest()
}

// column gathers the scalars that one field has across all elements.
type column struct {
	scalars []byte
	nested  map[string]*column
}

func (c *column) add(field string, position []byte, value any) {
	switch v := value.(type) {
	case map[string]any:
		for name, child := range v {
			if child == nil {
				continue
			}
			if c.nested == nil {
				c.nested = map[string]*column{}
			}
			if c.nested[name] == nil {
				c.nested[name] = &column{}
			}
			c.nested[name].add(name, position, child)
		}
	case []any:
		if texts, allScalar := looseScalars(field, v); allScalar {
			for _, text := range texts {
				c.scalars = appendText(append(append(c.scalars, position...), '*'), text)
			}
			return
		}
		index := int64(0)
		for _, element := range v {
			if !isTokenMount(element) {
				c.add(field, append(strconv.AppendInt(position, index, 10), '.'), element)
				index++
			}
		}
	default:
		if text, isScalar := ScalarText(v); isScalar && !IsBlank(field, v) {
			c.scalars = appendText(append(append(c.scalars, position...), '='), text)
		}
	}
}

func (c *column) digest() Fields {
	var f Fields
	if len(c.scalars) > 0 {
		f.Sum = hash(c.scalars, fieldSumBytes)
	}
	if len(c.nested) > 0 {
		f.Nested = make(map[string]Fields, len(c.nested))
		for name, child := range c.nested {
			f.Nested[name] = child.digest()
		}
	}
	return f
}

// IsZero reports whether f describes nothing.
func (f Fields) IsZero() bool { return f.Sum == "" && len(f.Nested) == 0 }

// At returns the digest of a nested field, and whether the value has that field.
func (f Fields) At(names ...string) (Fields, bool) {
	for _, name := range names {
		var found bool
		if f, found = f.Nested[name]; !found {
			return Fields{}, false
		}
	}
	return f, true
}

// Missing returns the fields, each with prefix before its names, that hold a
// value in f and do not hold the same in other.
func (f Fields) Missing(other Fields, prefix []string) [][]string {
	var missing [][]string
	if f.Sum != "" && f.Sum != other.Sum {
		missing = append(missing, prefix)
	}
	for name, child := range f.Nested {
		missing = append(missing, child.Missing(other.Nested[name], append(prefix[:len(prefix):len(prefix)], name))...)
	}
	return missing
}

// ownSum is the JSON key of the sum of a field that holds both scalars and objects.
const ownSum = "."

// MarshalJSON writes a sum as a string and nested fields as an object.
func (f Fields) MarshalJSON() ([]byte, error) { return marshal(f.tree()) }

func (f Fields) tree() any {
	if len(f.Nested) == 0 {
		return f.Sum
	}
	tree := make(map[string]any, len(f.Nested)+1)
	for name, child := range f.Nested {
		tree[name] = child.tree()
	}
	if f.Sum != "" {
		tree[ownSum] = f.Sum
	}
	return tree
}

// UnmarshalJSON is the inverse of [Fields.MarshalJSON].
func (f *Fields) UnmarshalJSON(text []byte) error {
	var tree any
	if err := json.Unmarshal(text, &tree); err != nil {
		return err
	}
	*f = Fields{}
	return f.fill(tree)
}

func (f *Fields) fill(tree any) error {
	switch v := tree.(type) {
	case string:
		f.Sum = v
	case map[string]any:
		for name, subtree := range v {
			var child Fields
			if err := child.fill(subtree); err != nil {
				return err
			}
			if name == ownSum {
				f.Sum = child.Sum
				continue
			}
			if f.Nested == nil {
				f.Nested = make(map[string]Fields, len(v))
			}
			f.Nested[name] = child
		}
	default:
		return errors.New("fields must be strings or objects")
	}
	return nil
}
