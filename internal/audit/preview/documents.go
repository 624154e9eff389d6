package preview

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	yamlnodes "go.yaml.in/yaml/v3"
	exactjson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"
)

var (
	errJoined = errors.New("put --- between objects")
	// yamlVersion matches the directive, of which the parser knows only 1.1. Kubernetes reads every file as that.
	yamlVersion = regexp.MustCompile(`(?m)^%YAML[ \t]+1\.\d+`)
)

// split decodes a stream of JSON values or YAML documents. With an error, it returns those before it.
func split(text string) ([]any, error) {
	values := json.NewDecoder(strings.NewReader(text))
	documents, err := decodeEach(func() (raw json.RawMessage, err error) {
		err = values.Decode(&raw)
		return raw, err
	})
	if err == nil {
		return documents, nil
	}
	nodes := yamlnodes.NewDecoder(strings.NewReader(yamlVersion.ReplaceAllString(text, "%YAML 1.1")))
	return decodeEach(func() (json.RawMessage, error) { return nextYAML(nodes) })
}

func decodeEach(next func() (json.RawMessage, error)) ([]any, error) {
	var documents []any
	for {
		raw, err := next()
		var document any
		if err == nil {
			err = exactjson.Unmarshal(raw, &document)
		}
		if errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return documents, err
		}
		documents = append(documents, document)
	}
}

// nextYAML converts a document as kubectl does. But where that keeps the last of two equal keys, this refuses them at the top.
func nextYAML(nodes *yamlnodes.Decoder) (json.RawMessage, error) {
	var document yamlnodes.Node
	if err := nodes.Decode(&document); err != nil {
		return nil, err
	}
	if top := document.Content[0]; top.Kind == yamlnodes.MappingNode {
		seen := map[string]bool{}
		for i := 0; i < len(top.Content); i += 2 {
			key := top.Content[i]
			if seen[key.Value] {
				return nil, fmt.Errorf("line %d repeats the key %s: %w", key.Line, key.Value, errJoined)
			}
			seen[key.Value] = true
		}
	}
	text, err := yamlnodes.Marshal(&document)
	if err != nil {
		return nil, err
	}
	return yaml.YAMLToJSON(text)
}
