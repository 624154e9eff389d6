package record

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Pattern selects paths and everything below them. It is written like
// [Path.String], with * for any text within one name or value, [*] for any
// element, and ** for any number of steps.
type Pattern struct{ steps []Step }

const (
	anySteps   = "**"
	anyElement = "*"
	quotedText = `"(?:[^"\\]|\\.)*"`
)

var patternStep = regexp.MustCompile(`^(?:\.([\w*-]+)|\[(` + quotedText + `|\*)\]|\[(#|[\w.-]*=)(` + quotedText + `|[^\]"]+)\])`)

// ParsePattern reads a pattern such as spec.template.spec.containers[*].env[name=OTEL_*].
func ParsePattern(text string) (Pattern, error) {
	var p Pattern
	rest := text
	if !strings.HasPrefix(rest, "[") {
		rest = "." + rest
	}
	for rest != "" {
		parts := patternStep.FindStringSubmatch(rest)
		if parts == nil {
			return Pattern{}, fmt.Errorf(`path %q: cannot read %q; write steps as .field, ["any/key"], [name=value] or [*]`, text, rest)
		}
		rest = rest[len(parts[0]):]
		word := parts[1] + parts[2] + parts[4]
		if strings.HasPrefix(word, `"`) {
			var err error
			if word, err = strconv.Unquote(word); err != nil {
				return Pattern{}, fmt.Errorf("path %q: bad quoting in %s", text, parts[0])
			}
		}
		switch selector := parts[3]; {
		case parts[2] == anyElement:
			p.steps = append(p.steps, Step{Key: anyElement})
		case selector == "":
			p.steps = append(p.steps, Step{Field: word})
		case selector == ByValue:
			p.steps = append(p.steps, Step{Key: ByValue, Value: word})
		default:
			p.steps = append(p.steps, Step{Key: strings.TrimSuffix(selector, "="), Value: word})
		}
	}
	return p, nil
}

// Matches reports whether the path is one that the pattern selects, or lies below one.
func (p Pattern) Matches(path Path) bool { return matchSteps(p.steps, path) }

func matchSteps(pattern []Step, path Path) bool {
	if len(pattern) == 0 {
		return true
	}
	want := pattern[0]
	if want.Field == anySteps {
		return matchSteps(pattern[1:], path) || len(path) > 0 && matchSteps(pattern, path[1:])
	}
	if len(path) == 0 {
		return false
	}
	have := path[0]
	matches := want.Key == anyElement && have.IsElement() ||
		want.Key == have.Key && Glob(want.Field, have.Field) && Glob(want.Value, have.Value)
	return matches && matchSteps(pattern[1:], path[1:])
}

// Glob reports whether text matches a pattern in which * stands for any text,
// slashes included, and every other character for itself.
func Glob(pattern, text string) bool {
	head, tail, wild := strings.Cut(pattern, "*")
	if !wild {
		return pattern == text
	}
	text, found := strings.CutPrefix(text, head)
	for found {
		if head, tail, wild = strings.Cut(tail, "*"); !wild {
			return strings.HasSuffix(text, head)
		}
		_, text, found = strings.Cut(text, head)
	}
	return false
}
