package webhook

import (
	"errors"
	"math"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// maxDepth bounds nesting, since the recorder's work on a field grows with the length of its path.
const maxDepth = 256

var errTooDeep = errors.New("nested too deeply")

// lenient accepts what the API server's own decoder does, and spares the search for duplicate names.
var lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// tree is a JSON object, decoded as the API server does: integers are int64, and so stay exact.
type tree struct {
	// fields is nil for anything but an object.
	fields map[string]any
	// size is the length of the JSON text.
	size int
}

// UnmarshalJSONFrom reads the tree in one pass.
func (t *tree) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	start := decoder.InputOffset()
	value, err := readValue(decoder, maxDepth)
	t.fields, _ = value.(map[string]any)
	t.size = int(decoder.InputOffset() - start)
	return err
}

// MarshalJSONTo writes the fields.
func (t tree) MarshalJSONTo(encoder *jsontext.Encoder) error {
	return json.MarshalEncode(encoder, t.fields)
}

// IsZero tells a tree that is absent from an empty one.
func (t tree) IsZero() bool { return t.fields == nil }

func readValue(decoder *jsontext.Decoder, depthLeft int) (any, error) {
	token, err := decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	if depthLeft < 0 {
		return nil, errTooDeep
	}
	switch token.Kind() {
	case '{':
		return readObject(decoder, depthLeft-1)
	case '[':
		return readList(decoder, depthLeft-1)
	case '"':
		return token.String(), nil
	case 't', 'f':
		return token.Bool(), nil
	case '0':
		return readNumber(token)
	}
	return nil, nil
}

// readNumber makes every whole number an int64, however it is spelled. As a
// float64, a large one would be written to a snapshot with other last digits.
func readNumber(token jsontext.Token) (any, error) {
	if whole, err := strconv.ParseInt(token.String(), 10, 64); err == nil {
		return whole, nil
	}
	number, err := token.Float()
	if number == math.Trunc(number) && math.Abs(number) < math.MaxInt64 {
		return int64(number), err
	}
	return number, err
}

func readObject(decoder *jsontext.Decoder, depthLeft int) (map[string]any, error) {
	object := map[string]any{}
	for {
		token, err := decoder.ReadToken()
		if err != nil || token.Kind() == '}' {
			return object, err
		}
		name := token.String()
		if object[name], err = readValue(decoder, depthLeft); err != nil {
			return nil, err
		}
	}
}

func readList(decoder *jsontext.Decoder, depthLeft int) ([]any, error) {
	list := []any{}
	for decoder.PeekKind() != ']' {
		element, err := readValue(decoder, depthLeft)
		if err != nil {
			return nil, err
		}
		list = append(list, element)
	}
	_, err := decoder.ReadToken()
	return list, err
}

func asObject(value any) map[string]any {
	object, _ := value.(map[string]any)
	return object
}

func asList(value any) []any {
	list, _ := value.([]any)
	return list
}

// objectAt follows field names, and returns nil unless they lead to an object.
func objectAt(object map[string]any, names ...string) map[string]any {
	for _, name := range names {
		object, _ = object[name].(map[string]any)
	}
	return object
}

func metadataText(object map[string]any, name string) string {
	text, _ := objectAt(object, "metadata")[name].(string)
	return text
}
