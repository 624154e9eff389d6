package main

import (
	"github.com/spf13/cobra"

	"github.com/hooktrail/hooktrail/internal/audit"
	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/internal/audit/inventory"
	"github.com/hooktrail/hooktrail/record"
)

const (
	// exitFound tells CI that something is new or stale, as opposed to the audit having failed.
	exitFound = 2
	// mostCauses bounds the warnings about dry runs, since a cause can name its object.
	mostCauses = 10
)

// verdict chooses the rows of an audit, and ends it with what they come to.
type verdict struct {
	cmd *cobra.Command
	// baseline is nil without --baseline.
	baseline *inventory.Baseline
	// listsAll is for a page, which has filters of its own.
	asksStale, listsAll bool

	fields, unaccepted, tampered, stale, staleInReleases, judged int
	// unjudged are the fields of which dry runs could not tell whether they are stale.
	unjudged []cluster.Gap
	causes   []*cause
}

// cause is one reason why dry runs gave no answer.
type cause struct {
	text, example string
	count         int
}

// lists counts a row, and reports whether it belongs in the report.
func (v *verdict) lists(row inventory.Row) bool {
	v.fields++
	isNew := v.baseline != nil && row.Stale != audit.Lacking && !v.baseline.Has(row)
	switch {
	case row.State == record.Differs && (isNew || v.baseline == nil):
		v.tampered++
	case isNew:
		v.unaccepted++
	}
	switch {
	case row.IsStale():
		if v.stale++; row.InRelease {
			v.staleInReleases++
		}
	case row.Stale == audit.StaleUnknown:
		v.unjudged = append(v.unjudged, cluster.Gap{What: row.Object().String() + ": " + row.Path, Reason: row.Unanswered})
	case row.By == record.Webhook && row.State != record.Differs:
		v.judged++
	}
	if row.Unanswered != "" {
		v.noteCause(row)
	}
	return isNew || row.IsStale() || v.listsAll || v.baseline == nil && !v.asksStale
}

func (v *verdict) noteCause(row inventory.Row) {
	text := row.Unanswered
	for i, c := range v.causes {
		if c.text == text || i == mostCauses {
			c.count++
			return
		}
	}
	if len(v.causes) == mostCauses {
		text = "other causes, which -o json has"
	}
	v.causes = append(v.causes, &cause{text: text, example: row.Object().String() + ": " + row.Path, count: 1})
}

// close prints the closing lines, and returns the exit status.
func (v *verdict) close(gaps []cluster.Gap) (status error) {
	for _, c := range v.causes {
		tell(v.cmd, "Warning: dry runs gave no certain answer (%s) for %d of the fields, such as %s", c.text, c.count, c.example)
	}
	switch {
	case !v.asksStale:
	case v.stale > 0:
		if others := v.stale - v.staleInReleases; others > 0 {
			tell(v.cmd, "Stale injections: %d. `hooktrail run --readmit -- terraform apply` adds, renews or removes them.", others)
		}
		if v.staleInReleases > 0 {
			tell(v.cmd, "Stale injections in Helm releases: %d. They stay until the object is created again: if it is safe to delete, do so, and run `hooktrail run --heal -- terraform apply`.", v.staleInReleases)
		}
		status = exitStatus(exitFound)
	case v.judged == 0 && len(v.unjudged) > 0, v.fields == 0 && len(gaps) > 0:
		tell(v.cmd, "hooktrail: no injection could be judged.")
		status = exitStatus(1)
	default:
		tell(v.cmd, "Nothing is stale among %d injections; %d could not be judged.", v.judged, len(v.unjudged))
	}
	if v.tampered > 0 {
		tell(v.cmd, "Injections that were edited or deleted since: %d. `hooktrail audit` lists them until Terraform's next write, or `hooktrail forget`.", v.tampered)
	}
	if v.baseline == nil {
		return status
	}
	newGaps := v.baseline.NewGaps(gaps)
	if v.unaccepted+v.tampered+newGaps == 0 {
		tell(v.cmd, "Nothing new since the baseline.")
		return status
	}
	tell(v.cmd, "New since the baseline: %d injected, %d not read.", v.unaccepted, newGaps)
	return exitStatus(exitFound)
}
