package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

// MaxSize is the length of the longest record that is written or read.
const MaxSize = 32 << 10

var (
	// ErrUnknownVersion means that a later release wrote the record.
	ErrUnknownVersion = errors.New("unknown record version")
	// ErrDamaged means that the text is no valid record.
	ErrDamaged = errors.New("damaged record")
)

// Encode returns the annotation's value without a signature. Equal records give equal text.
func Encode(r Record) (string, error) {
	r.Version = Version
	if r.Entries == nil {
		r.Entries = []Entry{}
	}
	text, err := marshal(r)
	return string(text), err
}

// Decode reads an annotation's value, of version 1 or 2, and does not check who wrote it. On any error the caller must hide
// nothing. Errors wrap [ErrUnknownVersion] or [ErrDamaged] and quote no input.
func Decode(text string) (Record, error) {
	if len(text) > MaxSize {
		return Record{}, fmt.Errorf("%w: longer than %d bytes", ErrDamaged, MaxSize)
	}
	var r Record
	// A later format may not fit these types, so the version is judged first.
	err := json.Unmarshal([]byte(text), &r)
	if err != nil {
		var head struct{ Version int }
		if json.Unmarshal([]byte(text), &head) == nil {
			r.Version = head.Version
		}
	}
	switch {
	case r.Version > Version:
		return Record{}, fmt.Errorf("%w %d: this release reads up to %d", ErrUnknownVersion, r.Version, Version)
	case err != nil:
		return Record{}, fmt.Errorf("%w: not JSON of the expected shape", ErrDamaged)
	case r.Version < 1 || r.Object.Kind == "" || r.Omitted < 0:
		return Record{}, fmt.Errorf("%w: no version or object", ErrDamaged)
	}
	for i, e := range r.Entries {
		if fault := e.fault(r.Object); fault != "" {
			return Record{}, fmt.Errorf("%w: entry %d has %s", ErrDamaged, i+1, fault)
		}
	}
	for i, t := range r.Tampered {
		if fault := t.fault(r.Object); fault != "" {
			return Record{}, fmt.Errorf("%w: tampered entry %d has %s", ErrDamaged, i+1, fault)
		}
	}
	return r, nil
}

// DecodeFor is [Decode] for the annotation of the named object. It returns the zero
// value if text is empty, or is the record of another object.
func DecodeFor(object Subject, text string) (Record, error) {
	if text == "" {
		return Record{}, nil
	}
	r, err := Decode(text)
	if err != nil || !r.IsAbout(object) {
		return Record{}, err
	}
	return r, nil
}

// fault says what makes an entry invalid, or returns "".
func (e Entry) fault(object Subject) string {
	switch {
	case len(e.Path) == 0 || e.Path[0].IsElement():
		return "no path"
	case e.Op != Added && e.Op != Changed && e.Op != Removed && e.Op != Reordered:
		return "an unknown op"
	case e.By != Webhook && e.By != Controller:
		return "an unknown source"
	case e.Evidence != Observed && e.Evidence != Inferred:
		return "unknown evidence"
	case e.Seal != "" && !IsSecretData(object, e.Path):
		return "a seal outside a Secret's data"
	case e.Op != Removed && e.Digest == "" && e.Seal == "":
		return "no digest"
	}
	return ""
}

// marshal is json.Marshal without the HTML escapes that would obscure keys.
func marshal(value any) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(text.Bytes(), []byte("\n")), err
}
