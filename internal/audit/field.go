// Package audit describes recorded fields to people. Its subpackages hold one
// job each: reading records across a cluster, naming webhooks, and reporting.
package audit

import (
	"strings"

	"github.com/hooktrail/hooktrail/record"
)

// Field is a record's entry as reports show it. It holds no value.
type Field struct {
	Path     string          `json:"path"`
	Op       record.Op       `json:"op"`
	By       record.Source   `json:"by"`
	Evidence record.Evidence `json:"how"`
	// User names the controller.
	User string `json:"user,omitempty"`
	// Unverified is true if no known recorder has signed the entry, so that anybody could have written it.
	Unverified bool   `json:"unverified,omitempty"`
	Risks      []Risk `json:"risks,omitempty"`
	Origin
}

// Origin says which webhooks are behind a field. At most one of its fields is set.
type Origin struct {
	// Webhooks are known to have changed the field, in this order.
	Webhooks []Webhook `json:"webhooks,omitempty"`
	// Candidates may have changed it.
	Candidates []Webhook `json:"candidates,omitempty"`
	// BuiltIn is true if the field was there before the first webhook: an admission plugin or policy made it.
	BuiltIn bool `json:"builtIn,omitempty"`
}

// Webhook names a mutating webhook.
type Webhook struct {
	Configuration string `json:"configuration"`
	// Name is empty if only the configuration is known.
	Name string `json:"webhook,omitempty"`
}

// String returns "configuration/webhook".
func (w Webhook) String() string { return strings.TrimSuffix(w.Configuration+"/"+w.Name, "/") }

// FieldOf describes an entry.
func FieldOf(e record.Entry) Field {
	return Field{Path: e.Path.String(), Op: e.Op, By: e.By, Evidence: e.Evidence, User: e.User, Unverified: e.Unverified, Risks: RisksOf(e)}
}

// Source says who made the change, as exactly as that is known.
func (f Field) Source() string {
	if f.Unverified {
		f.Unverified = false
		return f.Source() + " (unverified)"
	}
	switch {
	case len(f.Webhooks) > 0:
		return "webhook " + join(f.Webhooks, ", then ")
	case len(f.Candidates) > 0:
		return "webhook, perhaps " + join(f.Candidates, " or ")
	case f.BuiltIn:
		return "admission plugin or policy"
	case f.User != "":
		return string(f.By) + " " + f.User
	case f.Evidence == record.Inferred:
		return string(f.By) + " (inferred)"
	}
	return string(f.By)
}

// RiskList returns the risks, separated by commas.
func (f Field) RiskList() string { return join(f.Risks, ",") }

func join[T interface{ String() string }](items []T, separator string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = item.String()
	}
	return strings.Join(texts, separator)
}
