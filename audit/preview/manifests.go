package preview

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	exactjson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/hooktrail/hooktrail/audit/internal/input"
	"github.com/hooktrail/hooktrail/record"
)

const largestFile = 64 << 20

var (
	yamlLine = regexp.MustCompile(`line \d+`)
	lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

// ReadManifests reads the objects in a YAML or JSON file. It may hold several documents, and Lists.
func ReadManifests(file io.Reader) ([]map[string]any, error) {
	text, err := io.ReadAll(io.LimitReader(input.Text(file), largestFile+1))
	if err != nil {
		return nil, err
	}
	if len(text) > largestFile {
		return nil, fmt.Errorf("larger than %d MiB", largestFile>>20)
	}
	var objects []map[string]any
	// The decoder finds a document's end only after a line feed, and would drop the rest without a word.
	documents := yaml.NewYAMLOrJSONDecoder(strings.NewReader(lineEnds.Replace(string(text))), len(text))
	for number := 1; ; number++ {
		var document json.RawMessage
		err := documents.Decode(&document)
		if errors.Is(err, io.EOF) {
			break
		}
		var object map[string]any
		if err == nil && len(document) > 0 {
			err = exactjson.Unmarshal(document, &object)
		}
		if err != nil && bytes.Contains(text, []byte("Secret")) {
			// The parser's message can quote a value.
			err = errors.New(strings.TrimSuffix("not a valid YAML object: "+yamlLine.FindString(err.Error()), ": "))
		}
		if err == nil && object != nil {
			objects, err = appendObjects(objects, object)
		}
		if err != nil {
			return nil, fmt.Errorf("document %d: %w", number, err)
		}
	}
	if len(objects) == 0 {
		return nil, errors.New("holds no objects")
	}
	return objects, nil
}

func appendObjects(objects []map[string]any, object map[string]any) (_ []map[string]any, err error) {
	subject := record.SubjectOf(object)
	items, isList := object["items"].([]any)
	switch {
	case subject.APIVersion == "" || subject.Kind == "":
		return nil, errors.New("an object needs apiVersion and kind")
	case subject.Name+subject.GenerateName != "":
		return append(objects, object), nil
	case !isList:
		return nil, fmt.Errorf("the %s has no metadata.name", subject.Kind)
	}
	for i := 0; i < len(items) && err == nil; i++ {
		item, _ := items[i].(map[string]any)
		objects, err = appendObjects(objects, item)
	}
	return objects, err
}
