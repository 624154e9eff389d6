// Package report writes an inventory as a table, JSON, CSV or HTML.
package report

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/hooktrail/hooktrail/internal/audit"
	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/internal/audit/inventory"
	"github.com/hooktrail/hooktrail/internal/audit/terminal"
	"github.com/hooktrail/hooktrail/record"
)

// Formats are the names that [Columns.New] takes.
var Formats = []string{"table", "json", "csv", "html"}

// Writer writes one report. JSON and CSV keep no rows in memory.
type Writer interface {
	Add(inventory.Row) error
	// Finish completes the report with what could not be read.
	Finish([]cluster.Gap) error
}

// Columns are what a report has room for, beyond what metadata tells.
type Columns struct{ Values, Stale bool }

// New starts a report with these columns. The scope is a phrase for people, which the HTML page shows.
func (c Columns) New(format string, out io.Writer, scope string) (Writer, error) {
	switch format {
	case "table":
		return table{terminal.NewTable(out, c.extend([]string{"NAMESPACE", "KIND", "NAME", "FIELD", "CHANGE", "SOURCE", "RISK"}, "TODAY", "REPLACED", "VALUE")...), c}, nil
	case "json":
		return &jsonReport{out: bufio.NewWriter(out)}, nil
	case "csv":
		w := csvReport{csv.NewWriter(out), c}
		header := []string{"apiVersion", "kind", "namespace", "name", "path", "op", "by", "how", "user", "risks", "webhooks", "candidates"}
		return w, w.out.Write(c.extend(header, "today", "replaced", "value"))
	case "html":
		return &page{out: out, Scope: scope, Columns: c}, nil
	}
	return nil, fmt.Errorf("unknown output format %q: choose one of %s", format, strings.Join(Formats, ", "))
}

// extend appends the cells that the report has columns for. The longest comes last.
func (c Columns) extend(cells []string, today, replaced, value string) []string {
	if c.Stale {
		cells = append(cells, today)
	}
	if c.Values {
		cells = append(cells, replaced, value)
	}
	return cells
}

// tamperedBy follows a phrase with the writer of a row that no longer matches, if that is known.
func tamperedBy(phrase string, row inventory.Row) string {
	if row.Editor() == "" {
		return phrase
	}
	return phrase + " (" + row.Editor() + ")"
}

type table struct {
	*terminal.Table
	columns Columns
}

func (t table) Add(row inventory.Row) error {
	change := string(row.Op)
	if row.State == record.Differs {
		change = tamperedBy(change+"; NO LONGER MATCHES", row)
	}
	cells := []string{row.Namespace, row.Kind, row.Name, cmp.Or(row.Place, row.Path), change, row.Source(), row.RiskList()}
	t.Row(t.columns.extend(cells, row.Today(), audit.Text(row.Replaced), audit.Text(row.Value))...)
	return nil
}

func (t table) Finish([]cluster.Gap) error { return t.Flush() }

// jsonReport puts each row on a line of its own, so that a baseline diffs well in version control.
type jsonReport struct {
	out  *bufio.Writer
	rows int
}

func (j *jsonReport) Add(row inventory.Row) error {
	before := ",\n"
	if j.rows++; j.rows == 1 {
		before = `{"fields": [` + "\n"
	}
	return j.write(before, row)
}

func (j *jsonReport) Finish(gaps []cluster.Gap) error {
	before := "\n"
	if j.rows == 0 {
		before = `{"fields": [`
	}
	if err := j.write(before+`], "gaps": `, append([]cluster.Gap{}, gaps...)); err != nil {
		return err
	}
	fmt.Fprintln(j.out, "}")
	return j.out.Flush()
}

func (j *jsonReport) write(before string, value any) error {
	text, err := json.Marshal(value)
	if err == nil {
		_, err = j.out.Write(append([]byte(before), text...))
	}
	return err
}

type csvReport struct {
	out     *csv.Writer
	columns Columns
}

func (c csvReport) Add(row inventory.Row) error {
	how := string(row.Evidence)
	if row.Unverified {
		how = "unverified"
	}
	if row.State == record.Differs {
		how = tamperedBy("no longer matches", row)
	}
	cells := c.columns.extend([]string{
		row.APIVersion, row.Kind, row.Namespace, row.Name, row.Path, string(row.Op), string(row.By), how,
		row.User, row.RiskList(), names(row.Webhooks), names(row.Candidates),
	}, row.Today(), audit.Text(row.Replaced), audit.Text(row.Value))
	for i, cell := range cells {
		// A spreadsheet would run a cell that starts like a formula.
		if cells[i] = terminal.Safe(cell); strings.IndexAny(strings.TrimLeft(cell, " "), "=+-@") == 0 {
			cells[i] = "'" + cells[i]
		}
	}
	return c.out.Write(cells)
}

func (c csvReport) Finish([]cluster.Gap) error {
	c.out.Flush()
	return c.out.Error()
}

func names(webhooks []audit.Webhook) string {
	texts := make([]string, len(webhooks))
	for i, webhook := range webhooks {
		texts[i] = webhook.String()
	}
	return strings.Join(texts, ",")
}
