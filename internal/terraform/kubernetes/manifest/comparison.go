package manifest

import (
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

// Comparison is how the provider's plan compares an object with a manifest. It accepts any value in a
// field that computed_fields names, and in a field that the schema declares and the manifest does not mention.
// Those fields are uncompared. A value where the manifest says null is a difference, and so is a further key of a map, a list or a free-form object.
type Comparison struct {
	Schema
	// Manifest is the result of [Schema.Sent]. It is nil for an object that has only been imported.
	Manifest map[string]any
	computed []record.Path
	// isNull holds the paths at which the manifest says null.
	isNull map[string]bool
}

// Comparing returns the comparison with the manifest of a state.
func (s Schema) Comparing(state cty.Value) Comparison {
	c := Comparison{Schema: s, Manifest: s.Sent(state.GetAttr("manifest")), computed: computedFields(state), isNull: map[string]bool{}}
	c.noteNulls(state.GetAttr("manifest"), nil)
	return c
}

func (c Comparison) noteNulls(value cty.Value, path record.Path) {
	if value.IsNull() {
		c.isNull[path.String()] = true
	}
	for name, child := range children(value) {
		c.noteNulls(child, append(path, record.Step{Field: name}))
	}
	for i, element := range elements(value) {
		c.noteNulls(element, append(path, atIndex(strconv.Itoa(i))))
	}
}

// WithUncompared returns an object with the values that source has in the uncompared fields.
// References then read the live values there, and no plan shows them.
//
//	manifest  {containers: [{name: app}]}
//	object    {containers: [{name: app}]}
//	source    {containers: [{name: proxy}, {name: app, workingDir: /w}], runtimeClassName: gvisor}
//	result    {containers: [{name: app, workingDir: /w}], runtimeClassName: gvisor}
func (c Comparison) WithUncompared(object, source map[string]any) map[string]any {
	if c.Manifest == nil {
		return source
	}
	result, _ := c.withUncompared(object, source, c.Manifest, c.Schema, nil).(map[string]any)
	return result
}

func (c Comparison) withUncompared(value, source, written any, schema Schema, path record.Path) any {
	if slices.ContainsFunc(c.computed, func(computed record.Path) bool { return slices.Equal(computed, path) }) {
		return source
	}
	switch written := written.(type) {
	case map[string]any:
		fields, isObject := value.(map[string]any)
		from, _ := source.(map[string]any)
		if !isObject && value != nil {
			return value
		}
		result := cloneObject(fields)
		for name := range sets.KeySet(fields).Union(sets.KeySet(from)) {
			switch member := append(slices.Clip(path), record.Step{Field: name}); {
			case written[name] != nil || c.isNull[member.String()]:
				result[name] = c.withUncompared(fields[name], from[name], written[name], schema.member(name), member)
			case schema.isStruct():
				result[name] = from[name]
			}
			if result[name] == nil {
				delete(result, name)
			}
		}
		if len(result) == 0 && value == nil {
			return nil
		}
		return result
	case []any:
		list, isList := value.([]any)
		from, _ := source.([]any)
		if !isList {
			return value
		}
		// The elements of a list without keys may be other elements in the source, unless it has just the same ones.
		result, inSource := slices.Clone(list), jsondiff.Align(schema.API, from, list)
		if jsondiff.Covers(from, list) {
			inSource = jsondiff.Counterparts(schema.API, from, list)
		}
		for i, position := range jsondiff.Counterparts(schema.API, written, list) {
			if position != record.NoIndex && inSource[i] != record.NoIndex {
				result[i] = c.withUncompared(list[i], from[inSource[i]], written[position], schema.element(), append(path, atIndex(strconv.Itoa(position))))
			}
		}
		return result
	}
	return value
}

// indexKey marks a step of computed_fields that is a position in a list.
const indexKey = "[index]"

func atIndex(index string) record.Step { return record.Step{Key: indexKey, Value: index} }

// Compares reports whether the plan shows the removal of a value that the object has beyond the manifest.
func (c Comparison) Compares(addition record.Path) bool {
	holder, s := addition[:len(addition)-1], c.Schema
	for _, step := range holder {
		if step.IsElement() {
			s = s.element()
		} else {
			s = s.member(step.Field)
		}
	}
	isComputed := slices.ContainsFunc(c.computed, func(path record.Path) bool { return jsondiff.HasPrefix(addition, path) })
	return !isComputed && !s.isStruct() && jsondiff.At(c.Manifest, holder) != nil
}

// ComputedPaths returns the fields that computed_fields leaves to the cluster. Paths
// with an index are not among them, since hiding shifts positions.
func ComputedPaths(state cty.Value) []record.Path {
	return slices.DeleteFunc(computedFields(state), func(path record.Path) bool { return slices.ContainsFunc(path, record.Step.IsElement) })
}

func computedFields(state cty.Value) []record.Path {
	fields := state.GetAttr("computed_fields")
	if fields.IsNull() {
		return []record.Path{record.FieldPath("metadata", "annotations"), record.FieldPath("metadata", "labels")}
	}
	var paths []record.Path
	for _, field := range elements(fields) {
		text, _ := read(field).(string)
		traversal, _ := hclsyntax.ParseTraversalAbs([]byte(text), "", hcl.InitialPos)
		var path record.Path
		for _, step := range traversal {
			switch s := step.(type) {
			case hcl.TraverseRoot:
				path = append(path, record.Step{Field: s.Name})
			case hcl.TraverseAttr:
				path = append(path, record.Step{Field: s.Name})
			case hcl.TraverseIndex:
				if key, _ := record.ScalarText(read(s.Key)); s.Key.Type() == cty.String {
					path = append(path, record.Step{Field: key})
				} else {
					path = append(path, atIndex(key))
				}
			}
		}
		if len(path) > 0 {
			paths = append(paths, path)
		}
	}
	return paths
}
