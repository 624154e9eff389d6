package preview

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/hooktrail/hooktrail/record"
)

func TestEverySpellingGivesBothObjects(t *testing.T) {
	const (
		a     = `{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}}`
		b     = `{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "b"}, "big": 9007199254740993}`
		plain = "# pods\n---\napiVersion: v1\nkind: Pod\nmetadata: {name: a}\n---\n---\n" + b + "\n"
	)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"plain":       plain,
		"Windows":     "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"),
		"CR":          strings.ReplaceAll(plain, "\n", "\r"),
		"UTF-16":      utf16,
		"%YAML":       "%YAML 1.2\n---\n" + a + "\n...\n%YAML 1.1\n---\n" + b + "\n",
		"JSON array":  "[\n\t" + a + ",\n\t" + b + "\n]",
		"JSON stream": a + "\n" + b,
		"List":        `{"apiVersion": "v1", "kind": "List", "items": [` + a + "," + b + "]}",
	} {
		objects, err := ReadManifests(strings.NewReader(text))
		if err != nil || len(objects) != 2 || record.SubjectOf(objects[0]).Name != "a" || objects[1]["big"] != int64(9007199254740993) {
			t.Errorf("%s: got %v, %v", name, objects, err)
		}
	}
}

func TestObjectsWithoutASeparatorAreRefused(t *testing.T) {
	const object = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\n"
	for text, cause := range map[string]string{
		object + "\n" + object:    "line 5 repeats the key apiVersion: put --- between objects",
		object + "...\n" + object: "document 2",
	} {
		if objects, err := ReadManifests(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, %v", text, objects, err)
		}
	}
}

func TestAnErrorQuotesNoSecret(t *testing.T) {
	_, err := ReadManifests(strings.NewReader("kind: Secret\nstringData:\n  password: *hunter2\n"))
	if err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}
