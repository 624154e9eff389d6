package inventory

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/hooktrail/hooktrail/audit/cluster"
	"github.com/hooktrail/hooktrail/audit/internal/input"
	"github.com/hooktrail/hooktrail/record"
)

// Baseline is an accepted report.
type Baseline struct {
	rows map[rowKey]bool
	gaps map[string]bool
}

// rowKey is what makes a row new. Only a risky field's value counts, because
// many harmless ones, such as timestamps, differ with every write.
type rowKey struct {
	group, kind, namespace, name, path, user, risks, digest string
	op                                                      record.Op
}

func keyOf(row Row) rowKey {
	key := rowKey{
		group: record.Subject{APIVersion: row.APIVersion}.Group(), kind: row.Kind, namespace: row.Namespace, name: row.Name,
		path: row.Path, user: row.User, risks: row.RiskList(), op: row.Op,
	}
	if len(row.Risks) > 0 {
		key.digest = row.Digest
	}
	return key
}

// ReadBaseline reads a report in JSON.
func ReadBaseline(file io.Reader) (*Baseline, error) {
	var report struct {
		Fields []Row         `json:"fields"`
		Gaps   []cluster.Gap `json:"gaps"`
	}
	text, err := io.ReadAll(input.Text(file))
	if err != nil {
		return nil, err
	}
	if err = json.Unmarshal(text, &report); err == nil && report.Fields == nil {
		err = errors.New(`it has no "fields"`)
	}
	if err != nil {
		return nil, fmt.Errorf("not the output of `hooktrail audit -o json`: %w", err)
	}
	b := &Baseline{rows: map[rowKey]bool{}, gaps: map[string]bool{}}
	for _, row := range report.Fields {
		b.rows[keyOf(row)] = true
	}
	for _, gap := range report.Gaps {
		b.gaps[gap.What] = true
	}
	return b, nil
}

// Has reports whether the baseline accepts a row.
func (b *Baseline) Has(row Row) bool { return b.rows[keyOf(row)] }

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
