// Package terminal prints text from a cluster so that it stays text.
package terminal

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"text/tabwriter"

	"golang.org/x/term"
)

// Safe escapes whatever is not printable, line breaks included, so that the
// result is one line that cannot steer a terminal.
func Safe(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return text
	}
	var safe strings.Builder
	for _, r := range text {
		if strconv.IsPrint(r) {
			safe.WriteRune(r)
		} else {
			safe.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return safe.String()
}

// Is reports whether a stream is an interactive terminal.
func Is(stream any) bool {
	file, isFile := stream.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// Color is an ANSI colour.
type Color string

// The colours in use.
const (
	Red    Color = "31"
	Green  Color = "32"
	Yellow Color = "33"
)

// Palette is true if output may be coloured.
type Palette bool

// PaletteFor allows colour on a terminal, unless NO_COLOR is set.
func PaletteFor(out io.Writer) Palette { return Palette(Is(out) && os.Getenv("NO_COLOR") == "") }

// Paint colours text, if the palette allows it.
func (p Palette) Paint(color Color, text string) string {
	if !p || color == "" {
		return text
	}
	return "\x1b[" + string(color) + "m" + text + "\x1b[0m"
}

// Table aligns columns as kubectl does. It prints nothing, not even its header, until it has a row.
type Table struct {
	columns *tabwriter.Writer
	header  []string
}

// NewTable starts a table.
func NewTable(out io.Writer, header ...string) *Table {
	return &Table{columns: tabwriter.NewWriter(out, 0, 0, 3, ' ', 0), header: header}
}

// Row adds a row. An empty cell shows as a dash.
func (t *Table) Row(cells ...string) {
	if header := t.header; header != nil {
		t.header = nil
		t.Row(header...)
	}
	safe := make([]string, len(cells))
	for i, cell := range cells {
		if safe[i] = Safe(cell); cell == "" {
			safe[i] = "-"
		}
	}
	fmt.Fprintln(t.columns, strings.Join(safe, "\t"))
}

// Flush prints the table.
func (t *Table) Flush() error { return t.columns.Flush() }

// Status is a line that is overwritten as work goes on. Off a terminal it prints nothing.
type Status struct{ out io.Writer }

// NewStatus returns a status line on out.
func NewStatus(out io.Writer) Status {
	if !Is(out) {
		out = io.Discard
	}
	return Status{out}
}

// Show replaces the line.
func (s Status) Show(text string) { fmt.Fprint(s.out, "\r\x1b[K"+Safe(text)) }

// Clear removes the line.
func (s Status) Clear() { s.Show("") }

// Confirm asks a question, and returns an error unless the answer is yes.
func Confirm(in io.Reader, out io.Writer, question string) error {
	fmt.Fprintf(out, "%s [y/N] ", question)
	answer, err := bufio.NewReader(in).ReadString('\n')
	if !Is(in) || err != nil {
		fmt.Fprintln(out)
	}
	if answer = strings.ToLower(strings.TrimSpace(answer)); answer != "y" && answer != "yes" {
		return errors.New("nothing was written: answer yes, or pass --yes")
	}
	return nil
}
