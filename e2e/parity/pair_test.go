package parity

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/hooktrail/hooktrail/internal/assert"
)

// pathsPerSubject bounds the lines that one resource adds to the report of one step.
const pathsPerSubject = 4

// pair takes the two sides of a configuration through the same steps, and reports where they differ.
type pair struct {
	t              *testing.T
	plain, wrapped *side
	// reported holds the differences of earlier steps, which are not repeated.
	reported map[string]bool
}

type plans struct{ plain, wrapped plan }

func (p *pair) onBoth(do func(*side) error) {
	p.t.Helper()
	var group errgroup.Group
	group.Go(func() error { return do(p.plain) })
	group.Go(func() error { return do(p.wrapped) })
	assert.NoError(p.t, group.Wait())
}

// run ends the test unless Terraform succeeds on both sides, since later steps would build on a failure.
func (p *pair) run(step string, args ...string) {
	p.t.Helper()
	p.onBoth(func(s *side) error { return s.run(p.t.Context(), args...) })
	plain, wrapped := p.plain.result, p.wrapped.result
	if plain.ExitCode != 0 {
		p.t.Fatalf("%s: plain Terraform fails, so the configuration is at fault:\n%.4000s", step, plain.Stderr)
	}
	if wrapped.ExitCode != 0 {
		p.t.Fatalf("%s: exit status: plain 0, wrapped %d:\n%.4000s", step, wrapped.ExitCode, wrapped.Stderr)
	}
}

// apply runs a command that writes, and compares all that it leaves.
func (p *pair) apply(step string, args ...string) {
	p.t.Helper()
	p.run(step, args...)
	p.onBoth(func(s *side) error { return s.takeSnapshot(p.t.Context()) })
	p.report(step, compareSnapshots(p.plain.snapshot, p.wrapped.snapshot))
}

// plan saves a plan in planFile, and checks that the wrapped one shows no more. It may show less, as where plain
// Terraform never settles on an explicit null, so the plans run without -detailed-exitcode.
func (p *pair) plan(step string, args ...string) plans {
	p.t.Helper()
	p.run(step, append([]string{"plan", "-out=" + planFile}, args...)...)
	p.onBoth(func(s *side) error { return s.readPlan(p.t.Context()) })
	p.report(step, excess(p.plain.plan, p.wrapped.plan))
	return plans{p.plain.plan, p.wrapped.plan}
}

func (p *pair) report(step string, differences []difference) {
	p.t.Helper()
	var lines strings.Builder
	counts := map[string]int{}
	for _, d := range differences {
		line := fmt.Sprintf("%s: %s: plain %.120s, wrapped %.120s", d.subject, d.path, d.plain, d.wrapped)
		if p.reported[line] {
			continue
		}
		p.reported[line] = true
		if counts[d.subject]++; counts[d.subject] <= pathsPerSubject {
			fmt.Fprintf(&lines, "\n%s: %s", step, line)
		} else if counts[d.subject] == pathsPerSubject+1 {
			fmt.Fprintf(&lines, "\n%s: %s: further paths differ", step, d.subject)
		}
	}
	if lines.Len() > 0 {
		p.t.Error(lines.String())
	}
}
