package audit

import (
	"encoding/json"
	"strings"
)

// Detail is what an audit knows of a field beyond its entry.
type Detail struct {
	// Writer is the user who edited or deleted the injection, if the recorder saw that.
	Writer string `json:"writer,omitempty"`
	// Managers own the value that now stands in its place.
	Managers []string `json:"managers,omitempty"`

	// Place is the path with list elements shown by their content, where the path has only a digest.
	Place string `json:"place,omitempty"`
	// Value is what the object has at the path, and Replaced what admission found there. A Secret's are masked.
	Value    any `json:"value,omitempty"`
	Replaced any `json:"replaced,omitempty"`

	// Stale is empty if admission would make the same injection today, or was not asked.
	Stale Staleness `json:"stale,omitempty"`
	// Differences are where today's injection differs.
	Differences []Difference `json:"differences,omitempty"`
	// Unanswered says why dry runs could not tell whether the field is stale, or who makes it.
	Unanswered string `json:"unanswered,omitempty"`
}

// Staleness is how today's admission departs from an injection.
type Staleness string

// The ways of being stale, and the verdict if dry runs cannot tell.
const (
	MadeDifferently Staleness = "made-differently"
	NoLongerMade    Staleness = "no-longer-made"
	Lacking         Staleness = "lacking"
	StaleUnknown    Staleness = "unknown"
)

// Difference is one part of an injection that admission would now make differently.
type Difference struct {
	// Path is relative to the injection's, and empty for the whole of it.
	Path string `json:"path,omitempty"`
	// Today is nil if admission would leave that part out, or if values were not asked for.
	Today any `json:"today,omitempty"`
}

// IsStale reports whether a new object would get another injection than this one has.
func (d Detail) IsStale() bool { return d.Stale != "" && d.Stale != StaleUnknown }

// Editor says who changed the injection, as exactly as that is known, or returns "".
func (d Detail) Editor() string {
	if d.Writer == "" && len(d.Managers) > 0 {
		return "field manager " + strings.Join(d.Managers, " and ")
	}
	return d.Writer
}

// Today says in a few words what admission would do now, or returns "" if that is the same.
func (d Detail) Today() string {
	switch d.Stale {
	case NoLongerMade:
		return "no longer made"
	case Lacking:
		return "lacking: a new object would get it"
	case StaleUnknown:
		return "unknown: " + d.Unanswered
	case MadeDifferently:
		var parts []string
		for _, difference := range d.Differences {
			if part := strings.Trim(difference.Path+"="+Text(difference.Today), "="); part != "" {
				parts = append(parts, part)
			}
		}
		return strings.TrimSuffix("made differently: "+strings.Join(parts, ", "), ": ")
	}
	return ""
}

// Text returns a value as JSON on one line, and "" for none.
func Text(value any) string {
	if value == nil {
		return ""
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // The value was decoded from JSON.
	return strings.TrimSpace(text.String())
}
