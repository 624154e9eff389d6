package record_test

import (
	"errors"
	"strings"
	"testing"
	"unicode"

	"github.com/hooktrail/hooktrail/record"
)

// FuzzDecode feeds the decoder what any client can put into the annotation.
func FuzzDecode(f *testing.F) {
	const head = `{"version":1,"object":{"apiVersion":"v1","kind":"Pod","name":"p"},"entries":`
	const tail = `"by":"webhook","how":"observed","digest":"` + "bwWjhmNnPdDR" + `"}]}`
	for _, seed := range []string{
		``, `null`, `{"version":2,"entries":7}`, `{"version":-1}`, head + `[]}`, head + `[null]}`,
		head + `[{"path":["metadata","labels","a"],"op":"added",` + tail,
		head + `[{"path":["spec","containers",{"name":"app"},"args",{"=":"-v"}],"op":"removed",` + tail,
		head + `[{"path":["spec","containers",{"#":"abc:1"}],"op":"changed","was":"x",` + tail,
		head + `[{"path":["spec","containers"],"op":"reordered",` + tail,
		head + `[{"path":["\u001b[2J",{}],"op":"added",` + tail,
		`{"version":1,"object":{"apiVersion":"v1","kind":"Secret","generateName":"s-"},"omitted":3,` +
			`"entries":[{"path":["data","k"],"op":"added","by":"controller","user":"u","how":"inferred","seal":"abcd.efg"}]}`,
	} {
		f.Add(seed)
	}
	container := map[string]any{"name": "app", "args": []any{"-v", int64(1)}}
	described, err := record.Encode(record.Record{Object: record.Subject{Kind: "Pod"}, Entries: []record.Entry{{
		Path: append(record.FieldPath("spec", "containers"), record.Step{Key: "name", Value: "app"}),
		Op:   record.Added, By: record.Webhook, Evidence: record.Observed, Digest: record.Sum(container), Fields: record.FieldsOf(container),
	}}})
	if err != nil {
		f.Fatal(err)
	}
	f.Add(described)
	object := map[string]any{
		"metadata": map[string]any{"labels": map[string]any{"a": "b"}},
		"spec":     map[string]any{"containers": []any{container, nil, "text"}},
	}
	narrow := func(names []string) bool { return len(names) < 3 }

	f.Fuzz(func(t *testing.T, text string) {
		decoded, err := record.Decode(text)
		if err != nil {
			if len(decoded.Entries) > 0 || !errors.Is(err, record.ErrDamaged) && !errors.Is(err, record.ErrUnknownVersion) {
				t.Fatalf("a refused record gave %d entries and the error %v", len(decoded.Entries), err)
			}
			return
		}
		decoded.Check(object, narrow)
		for _, finding := range decoded.Check(object, nil) {
			if path := finding.Path.String(); strings.ContainsFunc(path, unicode.IsControl) {
				t.Fatalf("the path %q is not safe to print", path)
			}
		}
		encoded, err := record.Encode(decoded)
		if err != nil {
			t.Fatal(err)
		}
		if len(encoded) > record.MaxSize {
			return
		}
		again, err := record.Decode(encoded)
		if err != nil {
			t.Fatalf("%s does not decode: %v", encoded, err)
		}
		if twice, _ := record.Encode(again); twice != encoded {
			t.Fatalf("encoding is unstable:\n%s\n%s", encoded, twice)
		}
	})
}
