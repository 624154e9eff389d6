package scenario

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
)

// Edit is one change that a webhook makes. It holds exactly one verb. All but Stamp and Push are idempotent, as a
// well-made webhook is.
type Edit struct {
	Set     Pointer `json:"set"`
	Default Pointer `json:"default"`
	Stamp   Pointer `json:"stamp"`
	Remove  Pointer `json:"remove"`
	Prefix  Pointer `json:"prefix"`
	Sort    Pointer `json:"sort"`
	Append  Pointer `json:"append"`
	Prepend Pointer `json:"prepend"`
	Push    Pointer `json:"push"`
	Pull    Pointer `json:"pull"`

	Value  any     `json:"value"`
	When   Pointer `json:"when"`
	Unless Pointer `json:"unless"`
}

func (e Edit) verbs() []Pointer {
	return slices.DeleteFunc([]Pointer{e.Set, e.Default, e.Stamp, e.Remove, e.Prefix, e.Sort, e.Append, e.Prepend, e.Push, e.Pull},
		func(p Pointer) bool { return p == "" })
}

func validateEdits(edits []Edit) error {
	for _, e := range edits {
		if len(e.verbs()) != 1 {
			return errors.New("an edit needs exactly one of set, default, stamp, remove, prefix, sort, append, prepend, push and pull")
		}
		if _, isText := e.Value.(string); (e.Prefix != "" || e.Sort != "") && !isText {
			return errors.New("prefix and sort need a string as value")
		}
	}
	return nil
}

func (e Edit) apply(object map[string]any) error {
	if e.When != "" && e.When.lookup(object) == nil || e.Unless != "" && e.Unless.lookup(object) != nil {
		return nil
	}
	fields, name, err := e.verbs()[0].parent(object)
	if err != nil {
		return err
	}
	value := runtime.DeepCopyJSONValue(e.Value)
	current, present := fields[name]
	switch {
	case e.Set != "", e.Default != "" && !present:
		fields[name] = value
	case e.Stamp != "":
		fields[name] = strings.ToLower(rand.Text())
	case e.Remove != "":
		delete(fields, name)
	case e.Pull != "":
		if items, isList := current.([]any); isList {
			fields[name] = slices.DeleteFunc(items, func(item any) bool { return reflect.DeepEqual(item, value) })
		}
	case e.Prefix != "":
		text, ok := current.(string)
		if !ok {
			return fmt.Errorf("%s is not a string", e.Prefix)
		}
		prefix := fmt.Sprint(value)
		fields[name] = prefix + strings.TrimPrefix(text, prefix)
	case e.Sort != "":
		items, ok := current.([]any)
		if !ok {
			return fmt.Errorf("%s is not a list", e.Sort)
		}
		key := fmt.Sprint(value)
		slices.SortStableFunc(items, func(a, b any) int { return compare(child(a, key), child(b, key)) })
	case e.Append != "", e.Prepend != "", e.Push != "":
		items, ok := current.([]any)
		if present && !ok {
			return fmt.Errorf("%s is not a list", e.verbs()[0])
		}
		if e.Push != "" {
			fields[name] = append(items, value)
		} else {
			fields[name] = insertOnce(items, value, e.Prepend != "")
		}
	}
	return nil
}

func compare(a, b any) int {
	x, xIsNumber := a.(int64)
	y, yIsNumber := b.(int64)
	if xIsNumber && yIsNumber {
		return cmp.Compare(x, y)
	}
	return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b))
}

// insertOnce adds an item unless the list has one of that name or, for items without a name, an equal one.
func insertOnce(items []any, item any, first bool) []any {
	identity := func(item any) any {
		if name := child(item, "name"); name != nil {
			return name
		}
		return item
	}
	switch {
	case slices.ContainsFunc(items, func(other any) bool { return reflect.DeepEqual(identity(other), identity(item)) }):
		return items
	case first:
		return slices.Insert(items, 0, item)
	default:
		return append(items, item)
	}
}
