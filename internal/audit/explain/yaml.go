package explain

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hooktrail/hooktrail/internal/audit"
	"github.com/hooktrail/hooktrail/internal/audit/terminal"
	"github.com/hooktrail/hooktrail/record"
)

// WriteYAML prints the object as valid YAML, with a comment on each recorded field.
// Fields that the object lacks are listed at the end.
func (x Explanation) WriteYAML(out io.Writer, palette terminal.Palette) error {
	p := printer{palette: palette, fields: x.Fields, printed: make([]bool, len(x.Fields)), at: map[string][]int{}}
	stale := 0
	for i, f := range x.Fields {
		if len(f.location) == f.depth {
			place := ""
			for _, position := range f.location {
				place = descend(place, position)
			}
			p.at[place] = append(p.at[place], i)
		}
		if f.State == record.Differs {
			stale++
		}
	}
	p.comment("", fmt.Sprintf("%s: %d recorded, %d changed since", record.SubjectOf(x.Object), len(x.Fields), stale))
	for _, note := range x.Notes {
		p.comment("", note)
	}
	p.object(x.Object, "", "", "", "")
	for i, f := range x.Fields {
		if !p.printed[i] {
			p.comment(f.color(), cmp.Or(f.Place, f.Path)+": "+f.describe())
		}
	}
	_, err := io.WriteString(out, p.text.String())
	return err
}

func (f Field) describe() string {
	text := string(f.Op) + " by " + f.Source()
	switch f.State {
	case record.Differs:
		if text += "; NO LONGER MATCHES"; f.Editor() != "" {
			text += ", changed by " + f.Editor()
		}
	case record.ListChanged:
		text += "; matches, but the rest of its list has changed"
	case record.Sealed:
		text += "; only the recorder can check it"
	default:
		text += "; matches"
	}
	if len(f.Risks) > 0 {
		text += "; risk: " + f.RiskList()
	}
	if f.Replaced != nil {
		text += "; was " + audit.Text(f.Replaced)
	}
	if f.Unanswered != "" {
		text += "; not traced: " + f.Unanswered
	}
	return text
}

func (f Field) color() terminal.Color {
	switch {
	case f.State == record.Differs:
		return terminal.Red
	case f.Op == record.Added:
		return terminal.Green
	}
	return terminal.Yellow
}

// printer is a YAML writer of our own because libraries neither colour subtrees
// nor escape every character that a terminal acts on.
type printer struct {
	text    strings.Builder
	palette terminal.Palette
	fields  []Field
	printed []bool
	// at maps a place, as descend spells it, to indexes in fields.
	at map[string][]int
}

func descend(place string, position record.Position) string {
	return place + strconv.Quote(position.Field) + strconv.Itoa(position.Index)
}

func (p *printer) line(color terminal.Color, text string) {
	p.text.WriteString(p.palette.Paint(color, text) + "\n")
}

func (p *printer) comment(color terminal.Color, text string) { p.line(color, "# "+terminal.Safe(text)) }

// object prints fields, the first after lead and the others after indent.
func (p *printer) object(object map[string]any, lead, indent, place string, color terminal.Color) {
	for _, name := range slices.Sorted(maps.Keys(object)) {
		p.value(object[name], lead+scalar(name)+":", indent, descend(place, record.Position{Field: name, Index: record.NoIndex}), color)
		lead = indent
	}
}

// value prints a value after its head, which ends in a key or a dash.
func (p *printer) value(value any, head, indent, place string, color terminal.Color) {
	var remarks strings.Builder
	for _, i := range p.at[place] {
		p.printed[i] = true
		remarks.WriteString("  # <- " + terminal.Safe(p.fields[i].describe()))
		if p.fields[i].Op != record.Reordered {
			color = p.fields[i].color()
		}
	}
	remark, isElement := remarks.String(), strings.HasSuffix(head, "-")
	object, _ := value.(map[string]any)
	list, _ := value.([]any)
	text, _ := value.(string)
	switch {
	case len(object) > 0 && isElement && remark == "":
		p.object(object, head+" ", indent+"  ", place, color)
	case len(object) > 0:
		p.line(color, head+remark)
		p.object(object, indent+"  ", indent+"  ", place, color)
	case len(list) > 0:
		p.line(color, head+remark)
		if isElement {
			indent += "  "
		}
		for i, element := range list {
			p.value(element, indent+"-", indent, descend(place, record.Position{Index: i}), color)
		}
	case isBlock(text):
		body, endsLine := strings.CutSuffix(text, "\n")
		if head += " |"; !endsLine {
			head += "-"
		}
		p.line(color, head+remark)
		for line := range strings.SplitSeq(body, "\n") {
			p.line(color, indent+"  "+line)
		}
	default:
		p.line(color, head+" "+scalar(value)+remark)
	}
}

// isBlock reports whether text has several lines that a literal block keeps as they are.
func isBlock(text string) bool {
	flat := strings.ReplaceAll(text, "\n", "")
	return len(flat) < len(text) && text[0] > ' ' && !strings.HasSuffix(text, "\n\n") && flat == terminal.Safe(flat)
}

var (
	plainText = regexp.MustCompile(`^[A-Za-z/(]([\w./:@=+()-]*[\w/=)])?$`)
	keywords  = []string{"y", "n", "yes", "no", "on", "off", "true", "false", "null"}
)

func scalar(value any) string {
	switch v := value.(type) {
	case nil:
		return "null"
	case map[string]any:
		return "{}"
	case []any:
		return "[]"
	case string:
		if plainText.MatchString(v) && !slices.Contains(keywords, strings.ToLower(v)) {
			return v
		}
		return strconv.Quote(v) // YAML has all of Go's escapes.
	}
	text, _ := record.ScalarText(value)
	return text
}
