package summary

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/hooktrail/hooktrail/record"
)

// UpdateVerbs say what an update does.
var UpdateVerbs = map[record.Op]string{
	record.Added: "adds", record.Changed: "changes", record.Removed: "drops", record.Reordered: "reorders",
}

var evidenceNames = map[Evidence]string{Record: "the record", State: "an earlier write", DryRun: "a dry run", Rule: "a rule", Accepted: "the accepted fields"}

func (h Hidden) String() string { return fmt.Sprintf("%s: %s by a %s", h.Path, h.Op, h.By) }

// Cause says what happened to the value. Quote spells the name of a field manager.
func (d Drift) Cause(quote func(string) string) string {
	if len(d.Managers) == 0 {
		return "removed"
	}
	return "set by " + strings.Join(mapped(d.Managers, quote), " and ")
}

func (d Drift) String() string { return d.Path + ": " + d.Cause(strconv.Quote) }

// mostListed keeps a warning short.
const mostListed = 12

// List returns the lines as an indented paragraph of a warning.
func List(lines []string) string {
	if len(lines) > mostListed {
		lines = append(slices.Clip(lines[:mostListed]), fmt.Sprintf("and %d more", len(lines)-mostListed))
	}
	return "\n\n  " + strings.Join(lines, "\n  ")
}

// Count says how much was hidden: "2 injected fields on 1 object".
func (s Summary) Count() string {
	objects := map[ID]bool{}
	for _, r := range s.Resources {
		if len(r.Hidden) > 0 {
			objects[ID{Object: r.Object, Cluster: r.Cluster}] = true
		}
	}
	return count(s.HiddenFields, "injected field") + " on " + count(len(objects), "object")
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// WriteLines ends a run. It names fields only on request, so that whoever searches the output for a diff finds none.
// Advice, which may be empty, ends the closing line.
func (s Summary) WriteLines(to io.Writer, explain bool, advice string) {
	unfiltered := 0
	for _, r := range s.Resources {
		for i := 0; explain && i < len(r.Hidden); i++ {
			fmt.Fprintf(to, "hooktrail: %s: %s\n", r.Object, r.Hidden[i])
		}
		if r.Unfiltered == "" {
			continue
		}
		if unfiltered++; explain {
			fmt.Fprintf(to, "hooktrail: %s: not filtered: %s\n", r.Object, r.Unfiltered)
		}
	}
	clauses := []string{"hid " + s.Count()}
	if unfiltered > 0 {
		clauses = append(clauses, count(unfiltered, "resource")+" went unfiltered")
	}
	if advice != "" {
		clauses = append(clauses, advice)
	}
	fmt.Fprintf(to, "hooktrail: %s\n", strings.Join(clauses, "; "))
}

// Markdown leads with what needs a reviewer's attention, and folds what was hidden.
func (s Summary) Markdown() []byte {
	if !s.Filtered {
		return []byte("## hooktrail\n\n**Nothing was filtered**: no Kubernetes or Helm provider ran behind hooktrail.\n")
	}
	drift := s.listed(func(r Resource) []string {
		return mapped(r.Drift, func(d Drift) string { return code(d.Path) + ": " + d.Cause(code) })
	})
	updates := s.listed(func(r Resource) []string {
		return mapped(r.Updates, func(u Update) string { return UpdateVerbs[u.Op] + " " + code(u.Path) })
	})
	hidden := s.listed(func(r Resource) []string {
		return mapped(r.Hidden, func(h Hidden) string {
			who := string(h.By)
			if h.User != "" {
				who += " (" + code(h.User) + ")"
			}
			return fmt.Sprintf("%s: %s by a %s, known from %s", code(h.Path), h.Op, who, evidenceNames[h.Evidence])
		})
	})
	unfiltered := s.listed(func(r Resource) []string {
		if r.Unfiltered == "" {
			return nil
		}
		return []string{code(r.Unfiltered)}
	})
	text := "## hooktrail\n\nHid " + s.Count() + ".\n"
	if unfiltered != "" {
		text += "\n### Resources that went unfiltered\n\n" + unfiltered
	}
	if drift != "" {
		text += "\n### Drift that remains\n\n" + drift
	}
	if updates != "" {
		text += "\n### What updates do beyond the plan\n\n" + updates
	}
	if hidden != "" {
		text += "\n<details><summary>Hidden fields</summary>\n\n" + hidden + "\n</details>\n"
	}
	return []byte(text)
}

func (s Summary) listed(linesOf func(Resource) []string) string {
	var text strings.Builder
	for _, r := range s.Resources {
		if lines := linesOf(r); len(lines) > 0 {
			// An address has the type in it.
			fmt.Fprintf(&text, "- %s, %s\n  - %s\n", code(cmp.Or(r.Address, r.Type)), code(r.Object.String()), strings.Join(lines, "\n  - "))
		}
	}
	return text.String()
}

func mapped[T any](items []T, text func(T) string) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return texts
}

// code returns a code span, the one place in which a text is neither markup, a link nor a mention.
func code(text string) string {
	var span strings.Builder
	for _, r := range text {
		if strconv.IsPrint(r) {
			span.WriteRune(r)
		} else {
			span.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	fence, padding := "`", ""
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 || text == "" || strings.TrimSpace(text) != text {
		padding = " "
	}
	return fence + padding + span.String() + padding + fence
}
