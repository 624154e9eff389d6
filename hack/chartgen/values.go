package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"reflect"
	"strings"

	"go.yaml.in/yaml/v3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hooktrail/hooktrail/recorder"
)

// schema is a JSON Schema.
type schema = map[string]any

var schemaTypes = map[string]string{"!!str": "string", "!!int": "integer", "!!bool": "boolean", "!!seq": "array", "!!map": "object"}

// describeValues returns the schema, and the README with a new table after its last heading.
func describeValues() (files, error) {
	text, err := os.ReadFile(chartDir + "/values.yaml")
	if err != nil {
		return nil, err
	}
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		return nil, err
	}
	readme, err := os.ReadFile(chartDir + "/README.md")
	if err != nil {
		return nil, err
	}
	const heading = "## Values\n"
	introduction, _, _ := bytes.Cut(readme, []byte(heading))
	table := bytes.NewBufferString(string(introduction) + heading +
		"\n<!-- `make generate` writes the rest from values.yaml. -->\n\n| Value | Default | Meaning |\n|---|---|---|\n")

	root, err := describeGroup(document.Content[0], "", table)
	if err != nil {
		return nil, err
	}
	root["$schema"] = "http://json-schema.org/draft-07/schema#"
	rule := schemaOf(reflect.TypeFor[recorder.Rule]())
	rule["anyOf"] = []schema{{"required": []string{"users"}}, {"required": []string{"fieldManagers", "paths"}}}
	root["definitions"] = schema{
		"rule":          rule,
		"labelSelector": schemaOf(reflect.TypeFor[metav1.LabelSelector]()),
	}
	encoded, err := json.MarshalIndent(root, "", "  ")
	return files{chartDir + "/values.schema.json": append(encoded, '\n'), chartDir + "/README.md": table.Bytes()}, err
}

// describeGroup returns the closed schema of a mapping, and adds a row for each value in it.
func describeGroup(group *yaml.Node, prefix string, table *bytes.Buffer) (schema, error) {
	properties := schema{}
	for i := 0; i < len(group.Content); i += 2 {
		key, value := group.Content[i], group.Content[i+1]
		name := prefix + key.Value
		comment, keywords, hasKeywords := strings.Cut(key.HeadComment, "# @schema ")
		var err error
		if value.Kind == yaml.MappingNode && !hasKeywords {
			properties[key.Value], err = describeGroup(value, name+".", table)
		} else {
			properties[key.Value], err = describeValue(value, name, comment, keywords, table)
		}
		if err != nil {
			return nil, err
		}
	}
	return schema{"type": "object", "additionalProperties": false, "properties": properties}, nil
}

func describeValue(node *yaml.Node, name, comment, keywords string, table *bytes.Buffer) (schema, error) {
	description := strings.TrimSpace(strings.ReplaceAll("\n"+comment, "\n#", ""))
	if description == "" {
		return nil, fmt.Errorf("values.yaml: %s has no comment", name)
	}
	described := schema{"type": schemaTypes[node.Tag], "description": description}
	if keywords != "" {
		var extra schema
		if err := json.Unmarshal([]byte(keywords), &extra); err != nil {
			return nil, fmt.Errorf("values.yaml: @schema of %s: %w", name, err)
		}
		maps.Copy(described, extra)
	}
	var value any
	if err := node.Decode(&value); err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(value)
	shown := "`" + string(encoded) + "`"
	if len(encoded) > 40 {
		shown = "see [values.yaml](values.yaml)"
	}
	fmt.Fprintf(table, "| `%s` | %s | %s |\n", name, shown, description)
	return described, err
}

// schemaOf describes a Go type that is made of strings, slices, maps and structs.
func schemaOf(t reflect.Type) schema {
	switch t.Kind() {
	case reflect.Slice:
		return schema{"type": "array", "items": schemaOf(t.Elem())}
	case reflect.Map:
		return schema{"type": "object", "additionalProperties": schemaOf(t.Elem())}
	case reflect.Struct:
		properties, required := schema{}, []string{}
		for field := range t.Fields() {
			name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
			properties[name] = schemaOf(field.Type)
			if options == "" {
				required = append(required, name)
			}
		}
		return schema{"type": "object", "additionalProperties": false, "properties": properties, "required": required}
	}
	return schema{"type": "string"}
}
