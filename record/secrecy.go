package record

import (
	"slices"
	"strconv"
)

// secretFields are those in which people pass passwords, and from which webhooks take them out again.
var secretFields = []string{"args", "command", "env"}

// MayBeSecret reports whether a value at a path is or holds an argument, a command or a variable. Once admission
// has removed or replaced such a value, no digest of it may remain, because a reader could test guesses against it.
func MayBeSecret(path Path, value any) bool {
	return slices.ContainsFunc(path, func(step Step) bool { return slices.Contains(secretFields, step.Field) }) || hasSecretField(value)
}

func hasSecretField(value any) bool {
	object, _ := value.(map[string]any)
	for name, child := range object {
		if slices.Contains(secretFields, name) || hasSecretField(child) {
			return true
		}
	}
	list, _ := value.([]any)
	return slices.ContainsFunc(list, hasSecretField)
}

// ConcealedStep stands for a removed element that may be secret, in place of its digest. It selects
// nothing. The number tells such elements of one list apart.
func ConcealedStep(number int) Step {
	return Step{Key: ByContent, Value: "removed:" + strconv.Itoa(number)}
}

// IsSecretData reports whether the path leads into the values of a Secret.
func IsSecretData(object Subject, path Path) bool {
	return object.IsSecret() && len(path) > 0 && (path[0].Field == "data" || path[0].Field == "stringData")
}

// concealed returns an entry of version 1 without the digests that version 2 leaves out.
func (e Entry) concealed(number int) Entry {
	// Only the writes of Terraform have WasFields. Without them, any removed element may have held a variable.
	isElement := e.Op == Removed && e.Path.Last().IsElement()
	mayBeSecret := MayBeSecret(e.Path, e.WasFields.tree()) || isElement && e.WasFields.IsZero() && e.Path.Last().Key == "name"
	if e.Op == Added || e.Op == Reordered || !mayBeSecret {
		return e
	}
	if e.Was, e.WasFields = "", (Fields{}); isElement && e.Path.Last().Key == ByContent {
		e.Path = append(slices.Clone(e.Path[:len(e.Path)-1]), ConcealedStep(number))
	}
	return e
}
