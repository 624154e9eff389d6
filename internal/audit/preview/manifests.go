package preview

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/hooktrail/hooktrail/internal/audit"
	"github.com/hooktrail/hooktrail/record"
)

const largestFile = 64 << 20

var (
	yamlLine = regexp.MustCompile(`line \d+`)
	lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

// ReadManifests reads the objects in a YAML or JSON file. It may hold several documents, Lists and arrays.
func ReadManifests(file io.Reader) ([]map[string]any, error) {
	text, err := io.ReadAll(io.LimitReader(audit.DecodedText(file), largestFile+1))
	if err != nil {
		return nil, err
	}
	if len(text) > largestFile {
		return nil, fmt.Errorf("larger than %d MiB", largestFile>>20)
	}
	documents, err := split(lineEnds.Replace(string(text)))
	if err != nil {
		if !errors.Is(err, errJoined) && bytes.Contains(text, []byte("Secret")) {
			// The parser's message can quote a value.
			err = errors.New(strings.TrimSuffix("not a valid YAML object: "+yamlLine.FindString(err.Error()), ": "))
		}
		return nil, fmt.Errorf("document %d: %w", len(documents)+1, err)
	}
	var objects []map[string]any
	for i, document := range documents {
		if objects, err = appendObjects(objects, document); err != nil {
			return nil, fmt.Errorf("document %d: %w", i+1, err)
		}
	}
	if len(objects) == 0 {
		return nil, errors.New("holds no objects")
	}
	return objects, nil
}

// appendObjects appends an object, or those in a List or an array.
func appendObjects(objects []map[string]any, value any) (_ []map[string]any, err error) {
	items, isList := value.([]any)
	if !isList && value != nil {
		object, _ := value.(map[string]any)
		subject := record.SubjectOf(object)
		switch items, isList = object["items"].([]any); {
		case subject.APIVersion == "" || subject.Kind == "":
			return nil, errors.New("an object needs apiVersion and kind")
		case subject.Name+subject.GenerateName != "":
			return append(objects, object), nil
		case !isList:
			return nil, fmt.Errorf("the %s has no metadata.name", subject.Kind)
		}
	}
	for i := 0; i < len(items) && err == nil; i++ {
		objects, err = appendObjects(objects, items[i])
	}
	return objects, err
}
