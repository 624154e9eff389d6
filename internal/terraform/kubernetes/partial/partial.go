// Package partial translates the state of the resource types that manage a few keys of somebody else's object.
package partial

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/kube/apitypes"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/manifest"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/typed"
	"github.com/hooktrail/hooktrail/record"
)

// Type is one such resource type.
type Type struct {
	// Kind is that of the object, unless an attribute names it.
	Kind string
	// Fields maps each attribute to the field that it fills.
	Fields map[string]string
}

// Types holds them by name.
var Types = map[string]Type{
	"kubernetes_labels":             {Fields: map[string]string{"labels": "labels"}},
	"kubernetes_annotations":        {Fields: map[string]string{"annotations": "annotations", "template_annotations": "annotations"}},
	"kubernetes_env":                {Fields: map[string]string{"env": "env"}},
	"kubernetes_config_map_v1_data": {Kind: "ConfigMap", Fields: map[string]string{"data": "data"}},
	"kubernetes_secret_v1_data":     {Kind: "Secret", Fields: map[string]string{"data": "data"}},
	"kubernetes_node_taint":         {Kind: "Node", Fields: map[string]string{"taint": "taints"}},
}

// Subject names the object of a state.
func (t Type) Subject(state cty.Value) record.Subject {
	subject := record.Subject{
		APIVersion: "v1", Kind: t.Kind,
		Name: typed.Text(typed.Metadata(state, "name")), Namespace: typed.Text(typed.Metadata(state, "namespace")),
	}
	if t.Kind == "" {
		subject.APIVersion, subject.Kind = typed.Text(state.GetAttr("api_version")), typed.Text(state.GetAttr("kind"))
	}
	return subject
}

func containerOf(state cty.Value) string {
	if !state.Type().HasAttribute("container") {
		return ""
	}
	return typed.Text(state.GetAttr("container")) + typed.Text(state.GetAttr("init_container"))
}

// Body returns what the provider would apply for a state.
func (t Type) Body(state cty.Value) map[string]any {
	subject := t.Subject(state)
	body := map[string]any{}
	for attribute, field := range t.Fields {
		value := state.GetAttr(attribute)
		if value.IsNull() || value.LengthInt() == 0 {
			continue
		}
		var tree any = manifest.Object(value)
		if !value.Type().IsMapType() {
			tree = typed.APIElements(value)
		}
		body, _ = manifest.Merge(body, nest(t.holder(attribute, state), map[string]any{field: tree})).(map[string]any)
	}
	if t.Kind == "Secret" {
		body = map[string]any{"stringData": body["data"]}
	}
	body["apiVersion"], body["kind"] = subject.APIVersion, subject.Kind
	return apitypes.Retyped(apitypes.Canonical(body), nil)
}

// holder returns the path of the object that holds an attribute's field.
func (t Type) holder(attribute string, state cty.Value) record.Path {
	template := record.FieldPath("spec", "template")
	if t.Subject(state).Kind == "CronJob" {
		template = record.FieldPath("spec", "jobTemplate", "spec", "template")
	}
	switch attribute {
	case "labels", "annotations":
		return record.FieldPath("metadata")
	case "template_annotations":
		return append(template, record.Step{Field: "metadata"})
	case "taint":
		return record.FieldPath("spec")
	case "env":
		list := "containers"
		if typed.Text(state.GetAttr("init_container")) != "" {
			list = "initContainers"
		}
		return append(template, record.Step{Field: "spec"}, record.Step{Field: list}, record.Step{Key: "name", Value: containerOf(state)})
	}
	return nil
}

// nest returns the smallest tree that has the fields at a path.
func nest(path record.Path, fields map[string]any) any {
	switch {
	case len(path) == 0:
		return fields
	case path[0].IsElement():
		return []any{manifest.Merge(map[string]any{path[0].Key: path[0].Value}, nest(path[1:], fields))}
	}
	return map[string]any{path[0].Field: nest(path[1:], fields)}
}

// Key is one key that a resource sets on an object. Taints are one value, and have no keys.
type Key struct {
	Object                     record.Subject
	Attribute, Container, Name string
}

// Keys returns those of a state.
func (t Type) Keys(state cty.Value) []Key {
	if state.IsNull() || t.Kind == "Node" {
		return nil
	}
	var keys []Key
	for _, attribute := range slices.Sorted(maps.Keys(t.Fields)) {
		for _, name := range slices.Sorted(maps.Keys(byName(state.GetAttr(attribute)))) {
			keys = append(keys, Key{t.Subject(state), attribute, containerOf(state), name})
		}
	}
	return keys
}

// PathOf returns where the object has one of a state's keys.
func (t Type) PathOf(key Key, state cty.Value) record.Path {
	step := record.Step{Field: key.Name}
	if key.Attribute == "env" {
		step = record.Step{Key: "name", Value: key.Name}
	}
	return append(t.holder(key.Attribute, state), record.Step{Field: t.Fields[key.Attribute]}, step)
}

// byName returns the values of a map, or the blocks of a list by their names.
func byName(value cty.Value) map[string]cty.Value {
	if value.Type().IsMapType() {
		return typed.Entries(value)
	}
	blocks := map[string]cty.Value{}
	for _, block := range typed.Blocks(value) {
		blocks[nameOf(block)] = block
	}
	return blocks
}

func nameOf(block cty.Value) string {
	if block.Type().HasAttribute("name") {
		return typed.Text(block.GetAttr("name"))
	}
	return typed.Text(block.GetAttr("key"))
}
