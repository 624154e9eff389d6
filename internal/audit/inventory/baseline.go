package inventory

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/hooktrail/hooktrail/internal/audit"
	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/record"
)

// Baseline is an accepted report.
type Baseline struct {
	rows map[rowKey][]accepted
	gaps map[string]bool
}

// rowKey is what makes a row new, whatever its value.
type rowKey struct {
	group, kind, namespace, name, path, user, risks string
	op                                              record.Op
}

func keyOf(row Row) rowKey {
	return rowKey{
		group: row.Object().Group(), kind: row.Kind, namespace: row.Namespace, name: row.Name,
		path: row.Path, user: row.User, risks: row.RiskList(), op: row.Op,
	}
}

// accepted is the value that a row had.
type accepted struct{ digest, mirror string }

// ReadBaseline reads a report in JSON.
func ReadBaseline(file io.Reader) (*Baseline, error) {
	var report struct {
		Fields []Row         `json:"fields"`
		Gaps   []cluster.Gap `json:"gaps"`
	}
	text, err := io.ReadAll(audit.DecodedText(file))
	if err != nil {
		return nil, err
	}
	if err = json.Unmarshal(text, &report); err == nil && report.Fields == nil {
		err = errors.New(`it has no "fields"`)
	}
	if err != nil {
		return nil, fmt.Errorf("not the output of `hooktrail audit -o json`: %w", err)
	}
	b := &Baseline{rows: map[rowKey][]accepted{}, gaps: map[string]bool{}}
	for _, row := range report.Fields {
		b.rows[keyOf(row)] = append(b.rows[keyOf(row)], accepted{row.Digest, row.Mirror})
	}
	for _, gap := range report.Gaps {
		b.gaps[gap.What] = true
	}
	return b, nil
}

// Has reports whether the baseline accepts a row. It accepts no tampering. Only a risky field's value counts, because
// many harmless ones, such as timestamps, differ with every write. An image may change, if the same mirror serves it.
func (b *Baseline) Has(row Row) bool {
	if row.State == record.Differs && row.successor == nil {
		return false
	}
	return slices.ContainsFunc(b.rows[keyOf(row)], func(was accepted) bool {
		switch {
		case len(row.Risks) == 0:
			return true
		case row.successor != nil:
			return was.digest == record.Sum(row.successor) || record.MirrorServes(was.mirror, row.successor)
		}
		return was.digest == row.Digest || was.mirror != "" && was.mirror == row.Mirror
	})
}

// NewGaps counts the gaps that the baseline lacks. Something new could hide in each.
func (b *Baseline) NewGaps(gaps []cluster.Gap) int {
	count := 0
	for _, gap := range gaps {
		if !b.gaps[gap.What] {
			count++
		}
	}
	return count
}
