// Package accepted keeps the file in which a team accepts the injections that nothing else explains.
//
// The file is committed, and more people can read a repository than a cluster. So it binds each field by a digest that is
// keyed with the object's UID, which it does not hold. It shows only values that cannot have come from the configuration.
package accepted

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

// Reason tells a reviewer why a field is in the file.
type Reason string

// The reasons.
const (
	MadeByDryRun Reason = "a dry run makes it too"
	Unowned      Reason = "no field manager owns it"
	// Chosen is the reason of an offer, which takes effect only when somebody has uncommented it.
	Chosen Reason = "chosen by hand"
)

// Field is one accepted difference between a configuration and its object.
type Field struct {
	Path string    `yaml:"path"`
	Op   record.Op `yaml:"op"`
	Why  Reason    `yaml:"why"`
	// Value is what [shownValue] gives. It must fit too, so that a reviewer reads what is accepted.
	Value any `yaml:"value,omitempty"`
	// Digest covers the path, the configured value and the live value.
	Digest string `yaml:"digest"`
}

// FieldOf describes a difference in a live object.
func FieldOf(live map[string]any, c *jsondiff.Change, why Reason) Field {
	const length = 12
	mac := hmac.New(sha256.New, []byte(uidOf(live)))
	_ = json.NewEncoder(mac).Encode([]any{c.Path.String(), c.Op, c.Before, c.After}) // They were decoded from JSON.
	return Field{Path: c.Path.String(), Op: c.Op, Why: why, Value: shownValue(c, why), Digest: base64.RawURLEncoding.EncodeToString(mac.Sum(nil)[:length])}
}

func uidOf(live map[string]any) string {
	uid, _ := jsondiff.At(live, record.FieldPath("metadata", "uid")).(string)
	return uid
}

// MayHold reports whether the file may have a difference. Tools keep copies of a whole Secret in annotations under kubernetes.io.
func MayHold(live map[string]any, c *jsondiff.Change) bool {
	subject := record.SubjectOf(live)
	return !record.IsSecretData(subject, c.Path) && (!subject.IsSecret() || !strings.Contains(c.Path.Last().Field, "kubernetes.io/"))
}

// shownValue returns what admission has added, or a rewritten image. Any other value may be a sensitive one of the configuration's.
func shownValue(c *jsondiff.Change, why Reason) any {
	switch {
	case c.Path.Last().Field == "image":
		return c.After
	case why == Chosen:
		return nil
	case c.Op == record.Added:
		return withoutSecrets(c.Path.FieldNames(), c.After)
	case c.IsAtomicList():
		if head, tail := c.Ends(); len(head)+len(tail) > 0 {
			return withoutSecrets(c.Path.FieldNames(), slices.Concat(head, tail))
		}
	}
	return nil
}

const hidden = "(hidden)"

// withoutSecrets hides the values of arguments, commands and variables, in which webhooks pass tokens. Names are the fields on the way.
func withoutSecrets(names []string, value any) any {
	switch v := value.(type) {
	case map[string]any:
		object := make(map[string]any, len(v))
		for name, child := range v {
			object[name] = withoutSecrets(append(names, name), child)
		}
		return object
	case []any:
		list := make([]any, len(v))
		for i, element := range v {
			list[i] = withoutSecrets(names, element)
		}
		return list
	}
	if last := names[len(names)-1]; last == "args" || last == "command" || last == "value" && record.MayBeSecret(record.FieldPath(names...), nil) {
		return hidden
	}
	return value
}

// matches reports whether the field is about just this difference.
func (f Field) matches(live map[string]any, c *jsondiff.Change) bool {
	now := FieldOf(live, c, f.Why)
	return f.Digest == now.Digest && f.Op == now.Op && jsondiff.Equal(f.Value, now.Value)
}
