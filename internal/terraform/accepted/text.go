package accepted

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/hooktrail/hooktrail/record"
)

// version is that of the format, which later releases must keep reading.
const version = 1

const header = `# hooktrail takes these fields for injections, and keeps them out of plans while they stay exactly as they are.
# ` + "`hooktrail run --accept -- terraform plan`" + ` revises this file. To stop accepting a field, delete it.
# A field that is commented out may be a change that is still to be applied. Uncomment it if a webhook made it.
version: 1
`

// entry is one YAML document of the file, about one object.
type entry struct {
	// Resource is the type of the resource.
	Resource string `yaml:"resource"`
	Object   object `yaml:"object,flow"`
	// Workspace and Cluster say whose run may drop the entry when the object is gone.
	Workspace string `yaml:"workspace"`
	Cluster   string `yaml:"cluster"`
	// ID is a digest of the object's UID.
	ID     string  `yaml:"id"`
	Fields []Field `yaml:"fields,omitempty"`

	// text is the document as it stands in the file, with its offers and the team's comments.
	text string
}

type object struct {
	APIVersion string `yaml:"apiVersion"`
	Kind       string `yaml:"kind"`
	Namespace  string `yaml:"namespace,omitempty"`
	Name       string `yaml:"name"`
}

func (o object) subject() record.Subject {
	return record.Subject{APIVersion: o.APIVersion, Kind: o.Kind, Namespace: o.Namespace, Name: o.Name}
}

// contents is a file that has been read.
type contents struct {
	header  string
	entries []entry
}

var (
	separator  = regexp.MustCompile(`(?m)^---[ \t]*\n`)
	lineNumber = regexp.MustCompile(`line \d+`)
)

// parse returns an error that names a line. An empty file has no entries.
func parse(raw []byte) (contents, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), raw)
	text := strings.TrimRight(strings.ReplaceAll(string(decoded), "\r\n", "\n"), "\n") + "\n"
	if err != nil || strings.TrimSpace(text) == "" {
		return contents{header: header}, err
	}
	var c contents
	var preamble struct{ Version int }
	line := 1
	for _, document := range separator.Split(text, -1) {
		e := entry{text: document}
		if preamble.Version == 0 {
			c.header += document
			err = decode(document, &preamble)
		} else if err = decode(document, &e); err == nil {
			c.entries, err = append(c.entries, e), e.check()
		}
		if preamble.Version > version {
			err = errors.New("line 1: a later release of hooktrail wrote the file")
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return c, withLinesFrom(line, err)
		}
		line += strings.Count(document, "\n") + 1
	}
	if preamble.Version == 0 {
		return c, errors.New("line 1: the file must start with `version: 1`")
	}
	return c, nil
}

func decode(document string, into any) error {
	decoder := yaml.NewDecoder(strings.NewReader(document))
	decoder.KnownFields(true)
	return decoder.Decode(into)
}

func (e entry) check() error {
	if e.ID == "" || e.Object.Name == "" {
		return errors.New("line 1: the entry lacks its object or its id")
	}
	for _, f := range e.Fields {
		if f.Path == "" || f.Digest == "" {
			line := 1 + strings.Count(e.text[:max(strings.Index(e.text, f.Path+f.Digest), 0)], "\n")
			return fmt.Errorf("line %d: the field lacks its path or its digest", line)
		}
	}
	return nil
}

// withLinesFrom turns the lines of a document into those of the file. The decoder gives none for a document's first line.
func withLinesFrom(first int, err error) error {
	text := strings.Join(strings.Fields(strings.TrimPrefix(strings.TrimPrefix(err.Error(), "yaml: "), "unmarshal errors:")), " ")
	if !lineNumber.MatchString(text) {
		text = "line 1: " + text
	}
	return errors.New(lineNumber.ReplaceAllStringFunc(text, func(line string) string {
		number, _ := strconv.Atoi(strings.TrimPrefix(line, "line "))
		return "line " + strconv.Itoa(first+number-1)
	}))
}

// spelled returns the text of an entry, with the offers as comments.
func (e entry) spelled(offers []Field) string {
	fields := e.Fields
	e.Fields = nil
	return encode(e, "") + "fields:\n" + encode(fields, "  ") + encode(offers, "  # ")
}

// encode starts each line with a margin, and gives no text for an empty list.
func encode(value any, margin string) string {
	var text, indented strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	_ = encoder.Encode(value) // It holds only strings and JSON.
	for line := range strings.Lines(strings.TrimPrefix(text.String(), "[]\n")) {
		indented.WriteString(margin + line)
	}
	return indented.String()
}

// bytes sorts the entries, so that the order in which Terraform plans does not show in a diff.
func (c contents) bytes() []byte {
	slices.SortStableFunc(c.entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.Workspace, b.Workspace), cmp.Compare(a.Cluster, b.Cluster),
			cmp.Compare(a.Object.subject().String(), b.Object.subject().String()), cmp.Compare(a.Resource, b.Resource))
	})
	text := []byte(c.header)
	for _, e := range c.entries {
		text = append(text, "---\n"+e.text...)
	}
	return text
}
