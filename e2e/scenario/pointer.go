package scenario

import (
	"fmt"
	"strconv"
	"strings"
)

// Pointer is a JSON pointer in which a step into a list is an index or KEY=VALUE.
type Pointer string

func (p Pointer) steps() []string {
	steps := strings.Split(strings.Trim(string(p), "/"), "/")
	for i, step := range steps {
		steps[i] = strings.ReplaceAll(step, "~1", "/")
	}
	return steps
}

// lookup returns the value that p addresses, or nil.
func (p Pointer) lookup(node any) any {
	for _, step := range p.steps() {
		node = child(node, step)
	}
	return node
}

// parent returns the map that holds p's last step, and that step. It makes the maps that are missing on the way.
func (p Pointer) parent(node any) (map[string]any, string, error) {
	steps := p.steps()
	last := len(steps) - 1
	for _, step := range steps[:last] {
		if fields, ok := node.(map[string]any); ok && fields[step] == nil {
			fields[step] = map[string]any{}
		}
		node = child(node, step)
	}
	fields, ok := node.(map[string]any)
	if !ok {
		return nil, "", fmt.Errorf("%s does not lead into a map", p)
	}
	return fields, steps[last], nil
}

func child(node any, step string) any {
	switch node := node.(type) {
	case map[string]any:
		return node[step]
	case []any:
		if key, value, keyed := strings.Cut(step, "="); keyed {
			for _, item := range node {
				if field := child(item, key); field != nil && fmt.Sprint(field) == value {
					return item
				}
			}
		} else if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(node) {
			return node[i]
		}
	}
	return nil
}
