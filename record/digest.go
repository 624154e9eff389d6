package record

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

const (
	sumBytes = 9
	// longestPlain is the length past which a string counts by its hash, which
	// lets the recorder digest a value that it no longer has.
	longestPlain = 253
	abridgedMark = "\x00"
)

// Sum digests a JSON value as people and Terraform read it: nulls and empty containers count as absent,
// and a scalar counts by its text. It tells which value was injected. [ExactSum] tells whether that has changed.
func Sum(value any) string { return hash(byText.append(nil, "", value), sumBytes) }

// ExactSum digests a JSON value with its types, its order and its empty containers. Only a null field counts as absent.
func ExactSum(value any) string { return hash(exactly.append([]byte("!"), "", value), sumBytes) }

// WasSum returns the [Entry.Was] of a value. A scalar counts by its text, since a configuration may say "1" for 1.
func WasSum(value any) string {
	if _, isScalar := ScalarText(value); isScalar {
		return Sum(value)
	}
	return ExactSum(value)
}

// contentName returns the name by which a path selects an element without a naming field.
func contentName(element any) string { return hash(asName.append(nil, "", element), sumBytes) }

// Abridge replaces a long string by a short one with the same digests. Different
// strings stay different.
func Abridge(text string) string {
	if len(text) <= longestPlain && !strings.HasPrefix(text, abridgedMark) {
		return text
	}
	return abridgedMark + hash([]byte(text), sha256.Size)
}

func hash(text []byte, length int) string {
	sum := sha256.Sum256(text)
	return base64.RawURLEncoding.EncodeToString(sum[:length])
}

// ScalarText returns the text by which a string, number or boolean is compared.
func ScalarText(value any) (text string, isScalar bool) {
	switch v := value.(type) {
	case string:
		if len(v) > longestPlain {
			return Abridge(v), true
		}
		return v, true
	case bool:
		return strconv.FormatBool(v), true
	case int:
		return strconv.Itoa(v), true
	case int64:
		return strconv.FormatInt(v, 10), true
	case float64:
		if v == math.Trunc(v) && math.Abs(v) < math.MaxInt64 {
			return strconv.FormatInt(int64(v), 10), true
		}
		return strconv.FormatFloat(v, 'g', -1, 64), true
	case json.Number:
		if whole, err := v.Int64(); err == nil {
			return ScalarText(whole)
		}
		fraction, _ := v.Float64()
		return ScalarText(fraction)
	}
	return "", false
}

// IsBlank reports whether a typed resource shows the field's value as it shows none.
func IsBlank(field string, value any) bool {
	return value == nil || value == false || value == "" || field == "mountPropagation" && value == "None"
}

// isTokenMount recognises the volume mount that typed resources drop.
func isTokenMount(element any) bool {
	object, _ := element.(map[string]any)
	name, _ := object["name"].(string)
	return strings.HasPrefix(name, "kube-api-access")
}

// looseScalars returns the texts of a list of scalars, sorted unless the order
// has meaning: typed resources keep many such lists as sets.
func looseScalars(field string, list []any) (texts []string, allScalar bool) {
	for _, element := range list {
		text, isScalar := ScalarText(element)
		if !isScalar {
			return nil, false
		}
		texts = append(texts, text)
	}
	if field != "args" && field != "command" {
		slices.Sort(texts)
	}
	return texts, true
}

func appendText(to []byte, text string) []byte {
	return append(append(strconv.AppendInt(to, int64(len(text)), 10), ':'), text...)
}

// spelling is a way to write the text that is hashed. An absent value has no text.
type spelling int

const (
	exactly spelling = iota
	byText
	// asName also leaves out blank fields, the order of most scalar lists, and the service account token's mount.
	asName
)

func (s spelling) append(to []byte, field string, value any) []byte {
	start := len(to)
	switch v := value.(type) {
	case map[string]any:
		to = append(to, '{')
		for _, name := range slices.Sorted(maps.Keys(v)) {
			if s == asName && IsBlank(name, v[name]) {
				continue
			}
			named := appendText(to, name)
			if whole := s.append(named, name, v[name]); len(whole) > len(named) {
				to = whole
			}
		}
		return s.close(to, start, '}')
	case []any:
		return s.close(s.appendElements(append(to, '['), field, v), start, ']')
	case string:
		if s == exactly {
			to = append(to, '"')
		}
	}
	if text, isScalar := ScalarText(value); isScalar {
		return appendText(to, text)
	}
	return to
}

func (s spelling) appendElements(to []byte, field string, list []any) []byte {
	if s == asName {
		if texts, allScalar := looseScalars(field, list); allScalar {
			for _, text := range texts {
				to = append(appendText(to, text), ',')
			}
			return to
		}
	}
	for _, element := range list {
		if s != asName || !isTokenMount(element) {
			to = append(s.append(to, field, element), ',')
		}
	}
	return to
}

func (s spelling) close(to []byte, start int, bracket byte) []byte {
	if len(to) == start+1 && s != exactly {
		return to[:start]
	}
	return append(to, bracket)
}
