// Package record defines the annotation in which hooktrail notes what others
// injected into a Kubernetes object, and checks its entries against an object.
//
// The package works on plain JSON trees (map[string]any, []any and scalars)
// and depends on the standard library alone, so that any Terraform provider
// can import it. A reader calls [DecodeVerified], then [Record.Check], and may hide
// only what is verified and found to match.
package record

import "strings"

// Annotation is the key under which a record is stored. It borrows a reserved
// domain because the Kubernetes provider keeps such keys out of state; any
// other key would itself be a diff for everybody.
const Annotation = "hooktrail.admission.kubernetes.io/record"

// Version is the format that this package writes.
const Version = 2

// Mark tells the recorder what a write is for. A client puts it in
// metadata.selfLink, which reaches admission but has no owner and is wiped by
// storage, so that a mark leaves no trace on a cluster that has no recorder.
type Mark string

const (
	// MarkRelay says that the writer is Terraform, honours records and means every
	// value as it is. If it submits a valid record, stored entries that this lacks are dropped.
	MarkRelay Mark = "hooktrail/relay"
	// MarkUnrecorded is [MarkRelay] for a write that must leave the stored record as it is. The API
	// server wipes a creation's selfLink before admission, so that submits a record with no entries instead.
	MarkUnrecorded Mark = "hooktrail/unrecorded"
	// MarkForget asks to keep only the entries that the submitted record has.
	MarkForget Mark = "hooktrail/forget"
	// MarkAdopt asks to add the submitted record's entries. It needs authorisation.
	MarkAdopt Mark = "hooktrail/adopt"
)

// Record lists what others did to one object.
type Record struct {
	Version int     `json:"version"`
	Object  Subject `json:"object"`
	// Manager is Terraform's field manager, if the recorder's policy does not list it.
	Manager string  `json:"manager,omitempty"`
	Entries []Entry `json:"entries"`
	// Omitted counts entries left out for lack of room. Their fields are not hidden.
	Omitted int `json:"omitted,omitempty"`
	// Tampered are former entries, kept for the audit until Terraform's next write. They hide nothing.
	Tampered []Tampering `json:"tampered,omitempty"`
}

// Tampering is an injection that somebody has edited or deleted.
type Tampering struct {
	Entry
	// Writer is the user who did, if the recorder saw the write.
	Writer string `json:"writer,omitempty"`
}

// Subject names the object that a record is about.
type Subject struct {
	// APIVersion is the version that the entries' paths refer to.
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name,omitempty"`
	// GenerateName stands in for a name that the API server chose after admission.
	GenerateName string `json:"generateName,omitempty"`
}

// Op is what happened to a field.
type Op string

// The kinds of change. Reordered entries address the list, the others a field or element.
const (
	Added     Op = "added"
	Changed   Op = "changed"
	Removed   Op = "removed"
	Reordered Op = "reordered"
)

// Source is who made a change.
type Source string

const (
	// Webhook stands for all of mutating admission, plugins and policies included.
	Webhook Source = "webhook"
	// Controller is a writer whom the recorder's policy knows.
	Controller Source = "controller"
)

// Evidence is how a change is known.
type Evidence string

const (
	// Observed changes were seen by comparing the object before and after.
	Observed Evidence = "observed"
	// Inferred changes were deduced from field ownership, or adopted.
	Inferred Evidence = "inferred"
)

// Entry is one change. It holds digests, never values.
type Entry struct {
	Path     Path     `json:"path"`
	Op       Op       `json:"op"`
	By       Source   `json:"by"`
	Evidence Evidence `json:"how"`
	// User names the controller.
	User string `json:"user,omitempty"`

	// Unverified is true if no recorder is known to have made the entry. It then hides nothing.
	Unverified bool `json:"unverified,omitempty"`

	// Digest is [Sum] of the injected value, or [OrderSum] of a reordered list.
	Digest string `json:"digest,omitempty"`
	// Exact is [ExactSum] of the injected value. Version 1 lacks it.
	Exact string `json:"exact,omitempty"`
	// List is set for an element that admission added to a list without keys. It is [ExactSum] of the
	// whole list, less the elements that controllers added.
	List string `json:"list,omitempty"`
	// Fields tells an audit which fields an injected object or list has.
	Fields Fields `json:"fields,omitzero"`
	// Seal replaces Digest for a Secret's data. It changes with each new injection
	// but is not derived from the value, so there is nothing to test a guess against.
	Seal string `json:"seal,omitempty"`

	// Was is [WasSum] of what was there before. It is empty where that may be secret, or was not seen.
	Was string `json:"was,omitempty"`
	// Mirror digests the registry to which an image was moved, if its name and tag were left alone.
	Mirror string `json:"mirror,omitempty"`

	// Only version 1 has the rest. WasFields describes what was there before, field by field.
	WasFields Fields `json:"wasFields,omitzero"`
	// Place names the two neighbours of an element that replaced another, as PREVIOUS..NEXT.
	Place string `json:"place,omitempty"`
}

// ID tells the entries of one record apart, and is stable while a value changes.
func (e Entry) ID() string { return string(e.Op) + " " + e.Path.String() }

// SubjectOf names a JSON object.
func SubjectOf(object map[string]any) Subject {
	metadata, _ := object["metadata"].(map[string]any)
	var s Subject
	s.APIVersion, _ = object["apiVersion"].(string)
	s.Kind, _ = object["kind"].(string)
	s.Namespace, _ = metadata["namespace"].(string)
	if s.Name, _ = metadata["name"].(string); s.Name == "" {
		s.GenerateName, _ = metadata["generateName"].(string)
	}
	return s
}

// Group returns the API group, which is empty for the core group.
func (s Subject) Group() string {
	if group, _, found := strings.Cut(s.APIVersion, "/"); found {
		return group
	}
	return ""
}

// IsSecret reports whether the subject is a core Secret.
func (s Subject) IsSecret() bool { return s.Kind == "Secret" && s.Group() == "" }

// String returns "Kind namespace/name".
func (s Subject) String() string {
	return s.Kind + " " + strings.TrimPrefix(s.Namespace+"/", "/") + s.Name + s.GenerateName
}

// IsAbout reports whether the record describes the named object. Controllers
// copy annotations to other objects, where a record means nothing.
func (r Record) IsAbout(object Subject) bool {
	own := r.Object
	if own.Kind != object.Kind || own.Group() != object.Group() || own.Namespace != object.Namespace {
		return false
	}
	if own.Name != "" {
		return own.Name == object.Name
	}
	// The API server shortens a long prefix to make room for its suffix.
	const longestPrefix = 58
	prefix := own.GenerateName[:min(len(own.GenerateName), longestPrefix)]
	return prefix != "" && strings.HasPrefix(object.Name+object.GenerateName, prefix)
}

// Text returns the record annotation of a JSON object, or "".
func Text(object map[string]any) string {
	metadata, _ := object["metadata"].(map[string]any)
	annotations, _ := metadata["annotations"].(map[string]any)
	text, _ := annotations[Annotation].(string)
	return text
}
