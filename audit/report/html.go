package report

import (
	"bufio"
	"cmp"
	_ "embed"
	"html/template"
	"io"
	"slices"
	"time"

	"github.com/hooktrail/hooktrail/audit/cluster"
	"github.com/hooktrail/hooktrail/audit/inventory"
	"github.com/hooktrail/hooktrail/audit/terminal"
)

//go:embed page.html
var pageTemplate string

// page is the HTML report, and the data of its template.
type page struct {
	out io.Writer

	Scope, Time    string
	Rows           []pageRow
	Gaps           []cluster.Gap
	Objects, Risky int
	Summaries      []summary
}

// pageRow goes into the page as JSON. The script draws only the rows in view, so that a large cluster's page opens at once.
type pageRow struct {
	Namespace string `json:"namespace"`
	Kind      string `json:"kind"`
	Name      string `json:"name"`
	Path      string `json:"path"`
	Op        string `json:"op"`
	Source    string `json:"source"`
	Risks     string `json:"risks"`
}

// summary counts the rows by one column.
type summary struct {
	Column  string
	Tallies []tally
}

type tally struct {
	Value         string
	Fields, Risky int
}

func (p *page) Add(row inventory.Row) error {
	next := pageRow{
		Namespace: cmp.Or(row.Namespace, "(cluster)"), Kind: terminal.Safe(row.Kind), Name: terminal.Safe(row.Name),
		Path: row.Path, Op: string(row.Op), Source: terminal.Safe(row.Source()), Risks: row.RiskList(),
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

func (p *page) Finish(gaps []cluster.Gap) error {
	layout, err := template.New("page").Parse(pageTemplate)
	if err != nil {
		return err
	}
	p.Gaps, p.Time = gaps, time.Now().UTC().Format("2006-01-02 15:04 UTC")
	p.Summaries = []summary{
		p.summarize("source", func(row pageRow) string { return row.Source }),
		p.summarize("namespace", func(row pageRow) string { return row.Namespace }),
		p.summarize("kind", func(row pageRow) string { return row.Kind }),
	}
	out := bufio.NewWriter(p.out)
	return cmp.Or(layout.Execute(out, p), out.Flush())
}

func (p *page) summarize(column string, valueOf func(pageRow) string) summary {
	s := summary{Column: column}
	positions := map[string]int{}
	for _, row := range p.Rows {
		value := valueOf(row)
		if _, seen := positions[value]; !seen {
			positions[value] = len(s.Tallies)
			s.Tallies = append(s.Tallies, tally{Value: value})
		}
		t := &s.Tallies[positions[value]]
		if t.Fields++; row.Risks != "" {
			t.Risky++
		}
	}
	slices.SortFunc(s.Tallies, func(a, b tally) int { return cmp.Or(b.Fields-a.Fields, cmp.Compare(a.Value, b.Value)) })
	return s
}
