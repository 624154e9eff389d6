package record

import (
	"encoding/json"
	"errors"
	"strconv"
	"strings"
)

// Path leads from an object's root to a field or list element. It holds no
// positions, so it survives a shift within a list.
type Path []Step

// Step selects a field if Key is empty, and otherwise a list element.
type Step struct {
	Field string
	// Key is the element's field that holds Value, or [ByValue] or [ByContent].
	Key   string
	Value string
}

const (
	// ByValue selects the scalar element that equals Value.
	ByValue = "="
	// ByContent selects the element whose content has the name Value, which is a digest. Elements
	// with the same name after the first have ":1", ":2" and so on appended.
	ByContent = "#"
)

// FieldPath returns a path of field names.
func FieldPath(names ...string) Path {
	path := make(Path, len(names))
	for i, name := range names {
		path[i].Field = name
	}
	return path
}

// IsElement reports whether the step selects a list element.
func (s Step) IsElement() bool { return s.Key != "" }

// Last returns the final step of a path that is not empty.
func (p Path) Last() Step { return p[len(p)-1] }

// FieldNames returns the path without its element steps.
func (p Path) FieldNames() []string {
	names := make([]string, 0, len(p))
	for _, step := range p {
		if !step.IsElement() {
			names = append(names, step.Field)
		}
	}
	return names
}

// String spells the path as in spec.containers[name=proxy].image or
// metadata.labels["example.com/team"]. The result is safe to print to a
// terminal, and [ParsePattern] reads it.
func (p Path) String() string {
	var text strings.Builder
	for i, step := range p {
		switch {
		case step.Key == ByValue || step.Key == ByContent:
			text.WriteString("[" + step.Key + quoteUnless(step.Value, "./:") + "]")
		case step.IsElement():
			text.WriteString("[" + quoteUnless(step.Key, ".") + "=" + quoteUnless(step.Value, "./:") + "]")
		case !isWord(step.Field, ""):
			text.WriteString("[" + strconv.Quote(step.Field) + "]")
		case i == 0:
			text.WriteString(step.Field)
		default:
			text.WriteString("." + step.Field)
		}
	}
	return text.String()
}

func quoteUnless(text, alsoPlain string) string {
	if isWord(text, alsoPlain) {
		return text
	}
	return strconv.Quote(text)
}

func isWord(text, alsoPlain string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool {
		letter := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
		return !letter && (r < '0' || r > '9') && r != '_' && r != '-' && !strings.ContainsRune(alsoPlain, r)
	})
}

// MarshalJSON writes a field as a string and an element as {key: value}.
func (s Step) MarshalJSON() ([]byte, error) {
	if s.IsElement() {
		return marshal(map[string]string{s.Key: s.Value})
	}
	return marshal(s.Field)
}

// UnmarshalJSON is the inverse of [Step.MarshalJSON].
func (s *Step) UnmarshalJSON(text []byte) error {
	*s = Step{}
	if text[0] == '"' {
		return json.Unmarshal(text, &s.Field)
	}
	var selector map[string]string
	if err := json.Unmarshal(text, &selector); err != nil {
		return err
	}
	for key, value := range selector {
		s.Key, s.Value = key, value
	}
	if len(selector) != 1 || s.Key == "" {
		return errors.New("an element step needs exactly one key")
	}
	return nil
}
