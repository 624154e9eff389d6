package report

import (
	"bufio"
	"cmp"
	"embed"
	"html/template"
	"io"
	"slices"
	"strings"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/hooktrail/hooktrail/internal/audit"
	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/internal/audit/inventory"
	"github.com/hooktrail/hooktrail/internal/audit/terminal"
	"github.com/hooktrail/hooktrail/record"
)

//go:embed page.html page.css page.js
var pageFiles embed.FS

// page is the HTML report, and the data of its template.
type page struct {
	out io.Writer

	Columns
	Scope, Time    string
	Rows           []pageRow
	Gaps           []cluster.Gap
	Objects, Risky int
	Filters        []filter
}

// pageRow goes into the page as JSON. The script draws only the first rows, so that a large cluster's page opens at once.
type pageRow struct {
	Namespace string `json:"namespace"`
	Kind      string `json:"kind"`
	Name      string `json:"name"`
	Path      string `json:"path"`
	Op        string `json:"op"`
	Source    string `json:"source"`
	// Tampered, Stale and Risks are empty unless the row needs attention for that reason.
	Tampered string `json:"tampered,omitempty"`
	Stale    string `json:"stale,omitempty"`
	Risks    string `json:"risks,omitempty"`
	Before   string `json:"before,omitempty"`
	After    string `json:"after,omitempty"`
}

// filter counts the rows by one column.
type filter struct {
	Column  string
	Tallies []tally
}

type tally struct {
	Value  string
	Fields int
}

func (p *page) Add(row inventory.Row) error {
	next := pageRow{
		Namespace: cmp.Or(row.Namespace, "(cluster)"), Kind: terminal.Safe(row.Kind), Name: terminal.Safe(row.Name),
		Path: terminal.Safe(cmp.Or(row.Place, row.Path)), Op: string(row.Op), Source: terminal.Safe(row.Source()), Risks: row.RiskList(),
		Before: asYAML(row.Replaced), After: asYAML(row.Value),
	}
	if row.State == record.Differs {
		next.Tampered = terminal.Safe(tamperedBy("no longer matches", row))
	}
	if row.IsStale() {
		next.Stale = terminal.Safe(row.Today())
	}
	if n := len(p.Rows) - 1; n < 0 || p.Rows[n].Name != next.Name || p.Rows[n].Namespace != next.Namespace || p.Rows[n].Kind != next.Kind {
		p.Objects++
	}
	if next.Risks != "" {
		p.Risky++
	}
	p.Rows = append(p.Rows, next)
	return nil
}

// asYAML escapes what is not printable, such as a change of the text's direction, but keeps the lines.
func asYAML(value any) string {
	if value == nil {
		return ""
	}
	text, err := yaml.Marshal(value)
	if err != nil {
		return terminal.Safe(audit.Text(value))
	}
	lines := strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
	for i, line := range lines {
		lines[i] = terminal.Safe(line)
	}
	return strings.Join(lines, "\n")
}

func (p *page) Finish(gaps []cluster.Gap) error {
	layout, err := template.ParseFS(pageFiles, "page.html", "page.css", "page.js")
	if err != nil {
		return err
	}
	p.Gaps, p.Time = gaps, time.Now().UTC().Format("2006-01-02 15:04 UTC")
	p.Filters = []filter{
		p.filterBy("source", func(row pageRow) string { return row.Source }),
		p.filterBy("namespace", func(row pageRow) string { return row.Namespace }),
		p.filterBy("kind", func(row pageRow) string { return row.Kind }),
	}
	out := bufio.NewWriter(p.out)
	return cmp.Or(layout.Execute(out, p), out.Flush())
}

func (p *page) filterBy(column string, valueOf func(pageRow) string) filter {
	counts := map[string]int{}
	for _, row := range p.Rows {
		counts[valueOf(row)]++
	}
	f := filter{Column: column}
	for value, count := range counts {
		f.Tallies = append(f.Tallies, tally{value, count})
	}
	slices.SortFunc(f.Tallies, func(a, b tally) int { return cmp.Or(b.Fields-a.Fields, cmp.Compare(a.Value, b.Value)) })
	return f
}
