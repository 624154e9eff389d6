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

// Sum digests a JSON value. Nulls and empty containers count as absent, and a
// scalar counts by its text, because Terraform's types blur those differences.
func Sum(value any) string {
	return hash(canonical{}.append(nil, "", value), sumBytes)
}

// LooseSum is [Sum] without what a typed Terraform resource cannot show: blank
// fields, the order of most scalar lists, and the service account token's mount.
func LooseSum(value any) string {
	return hash(canonical{loose: true}.append(nil, "", value), sumBytes)
}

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

// canonical writes the text that is hashed. It writes nothing for an absent value.
type canonical struct{ loose bool }

func (c canonical) append(to []byte, field string, value any) []byte {
	start := len(to)
	switch v := value.(type) {
	case map[string]any:
		to = append(to, '{')
		for _, name := range slices.Sorted(maps.Keys(v)) {
			if c.loose && IsBlank(name, v[name]) {
				continue
			}
			named := appendText(to, name)
			if whole := c.append(named, name, v[name]); len(whole) > len(named) {
				to = whole
			}
		}
		return closeContainer(to, start, '}')
	case []any:
		return closeContainer(c.appendElements(append(to, '['), field, v), start, ']')
	}
	if text, isScalar := ScalarText(value); isScalar {
		return appendText(to, text)
	}
	return to
}

func (c canonical) appendElements(to []byte, field string, list []any) []byte {
	if c.loose {
		if texts, allScalar := looseScalars(field, list); allScalar {
			for _, text := range texts {
				to = append(appendText(to, text), ',')
			}
			return to
		}
	}
	for _, element := range list {
		if !c.loose || !isTokenMount(element) {
			to = append(c.append(to, field, element), ',')
		}
	}
	return to
}

func closeContainer(to []byte, start int, bracket byte) []byte {
	if len(to) == start+1 {
		return to[:start]
	}
	return append(to, bracket)
}
