package preview

import (
	"fmt"
	"io"
	"strings"

	"github.com/hooktrail/hooktrail/internal/audit"
	"github.com/hooktrail/hooktrail/internal/audit/terminal"
	"github.com/hooktrail/hooktrail/record"
)

// WriteText prints the preview for people.
func (r Result) WriteText(out io.Writer, palette terminal.Palette) error {
	var text strings.Builder
	line := func(color terminal.Color, format string, args ...any) {
		text.WriteString(palette.Paint(color, terminal.Safe(fmt.Sprintf(format, args...))) + "\n")
	}
	verb := "create"
	if r.Exists {
		verb = "update"
	}
	if len(r.Changes) == 0 {
		line("", "%s (%s): admission changes nothing", r.Object, verb)
	} else {
		line("", "%s (%s):", r.Object, verb)
	}
	for _, c := range r.Changes {
		source := c.Source()
		if c.Evidence == record.Inferred {
			source = "a built-in plugin or admission policy"
		}
		if len(c.Risks) > 0 {
			source += "; risk: " + c.RiskList()
		}
		line("", "  %s: %s by %s", c.Path, c.Op, source)
		if c.Before != nil {
			line(terminal.Red, "    - %s", audit.Text(c.Before))
		}
		if c.After != nil {
			line(terminal.Green, "    + %s", audit.Text(c.After))
		}
	}
	if len(r.Changes) > 0 && len(r.Candidates) > 0 {
		line("", "  Candidates, whose rules match (--trace tells them apart):")
		for _, webhook := range r.Candidates {
			line("", "    %s", webhook)
		}
	}
	for _, note := range r.Notes {
		line("", "  %s", note)
	}
	_, err := io.WriteString(out, text.String())
	return err
}
