package auditlog

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// operation is one step of a JSON patch.
type operation struct {
	Op    string `json:"op"`
	Path  string `json:"path"`
	From  string `json:"from"`
	Value any    `json:"value"`
}

var unescapeToken = strings.NewReplacer("~1", "/", "~0", "~")

func tokens(pointer string) []string {
	tokens := strings.Split(pointer, "/")[1:]
	for i, token := range tokens {
		tokens[i] = unescapeToken.Replace(token)
	}
	return tokens
}

// applied returns the patched object, which shares its untouched parts with the
// original. Unlike a library, it supplies missing parents: the log has the object
// as it was sent, while the patch was made for the object with its defaults.
func applied(object any, patch []operation) any {
	for _, o := range patch {
		switch o.Op {
		case "move", "copy":
			value := lookUp(object, tokens(o.From))
			if o.Op == "move" {
				object = edited(object, tokens(o.From), "remove", nil)
			}
			object = edited(object, tokens(o.Path), "add", value)
		case "add", "replace", "remove":
			object = edited(object, tokens(o.Path), o.Op, o.Value)
		}
	}
	return object
}

func lookUp(value any, path []string) any {
	for _, token := range path {
		object, _ := value.(map[string]any)
		list, _ := value.([]any)
		if index, err := strconv.Atoi(token); err == nil && index >= 0 && index < len(list) {
			value = list[index]
		} else {
			value = object[token]
		}
	}
	return value
}

func edited(container any, path []string, op string, value any) any {
	if len(path) == 0 {
		return value
	}
	token, last := path[0], len(path) == 1
	list, isList := container.([]any)
	if !isList && (container != nil || token != "-") {
		original, _ := container.(map[string]any)
		object := make(map[string]any, len(original)+1)
		maps.Copy(object, original)
		if object[token] = edited(object[token], path[1:], op, value); last && op == "remove" {
			delete(object, token)
		}
		return object
	}
	index, err := strconv.Atoi(token)
	if err != nil || index < 0 || index > len(list) {
		index = len(list)
	}
	list = slices.Clone(list)
	switch {
	case last && op == "add":
		return slices.Insert(list, index, value)
	case index == len(list):
	case last && op == "remove":
		return slices.Delete(list, index, index+1)
	default:
		list[index] = edited(list[index], path[1:], op, value)
	}
	return list
}
