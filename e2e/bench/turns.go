package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/hooktrail/hooktrail/e2e/lab"
)

// contender is one way to run Terraform on an estate.
type contender struct {
	workspace *lab.Workspace
	prefixed  bool
	// args follow those that all share, and shows is what the output must have.
	args  []string
	shows string
}

// wrapped must hide the label on every object, unless that is a manifest's, whose labels cause no diff.
func (e *estate) wrapped() contender {
	hiding := e.each * e.aliases
	if e.kind == "manifest" {
		hiding = 0
	}
	return contender{workspace: e.workspace, prefixed: true, shows: fmt.Sprintf("on %d objects", hiding)}
}

// plain ignores the injected label, so that it is not slowed by a diff.
func (e *estate) plain() contender {
	return contender{workspace: e.workspace, args: []string{`-var=ignored=["cost-center"]`}}
}

// emptyPlan is the command line of a plan that fails unless it is empty.
func (e *estate) emptyPlan() []string {
	line := []string{"plan", "-detailed-exitcode"}
	if e.kind == "manifest" && e.aliases > 1 {
		// Otherwise Terraform fills its ten slots from one alias, and waits for that provider's rate limit.
		line = append(line, fmt.Sprint("-parallelism=", e.each*e.aliases))
	}
	return line
}

// run hands measure a command to run.
func (e *estate) run(ctx context.Context, c contender, args []string, measure func(*exec.Cmd) error) error {
	line := slices.Concat([]string{c.workspace.Program}, args, []string{fmt.Sprint("-var=each=", e.each)}, c.args)
	if c.prefixed {
		binary, err := e.Binary()
		if err != nil {
			return err
		}
		line = append([]string{binary, "run", "--"}, line...)
	}
	var output strings.Builder
	cmd := c.workspace.Command(ctx, line[0], line[1:]...)
	cmd.Stdout, cmd.Stderr = &output, &output
	err := measure(cmd)
	if err == nil && !strings.Contains(output.String(), c.shows) {
		err = fmt.Errorf("the output lacks %q", c.shows)
	}
	if err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, output.String()[max(0, output.Len()-2000):])
	}
	return nil
}

// cost is the median of a contender's turns.
type cost struct{ seconds, requests float64 }

// takeTurns has two contenders go first in turn. argsFor gives the command line of each run, by its number.
func (e *estate) takeTurns(ctx context.Context, rounds int, argsFor func(run int) []string, ours, baseline contender) (_, _ cost, err error) {
	var seconds, requests [2][]float64
	for run := range 2 * rounds {
		who := (run + run/2) % 2
		err := e.run(ctx, []contender{ours, baseline}[who], argsFor(run), func(cmd *exec.Cmd) error {
			before, beforeErr := e.requestsSoFar()
			start := time.Now()
			err := cmd.Run()
			seconds[who] = append(seconds[who], time.Since(start).Seconds())
			after, afterErr := e.requestsSoFar()
			requests[who] = append(requests[who], float64(after-before))
			return errors.Join(beforeErr, err, afterErr)
		})
		if err != nil {
			return cost{}, cost{}, err
		}
	}
	return cost{median(seconds[0]), median(requests[0])}, cost{median(seconds[1]), median(requests[1])}, nil
}

func always(args []string) func(int) []string { return func(int) []string { return args } }

// providerRequests logs one line for each request that the provider makes.
const providerRequests = `
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules: [{level: Metadata, users: [deployer]}]
`

func (t testbed) requestsSoFar() (int, error) {
	log, err := os.ReadFile(t.AuditLog())
	return bytes.Count(log, []byte("\n")), err
}

// onEstate measures an estate of a size in a cluster of its own.
func onEstate(ctx context.Context, l layout, resources int, measure func(*estate) error) error {
	return onTestbed(ctx, lab.Options{AuditPolicy: providerRequests}, func(t testbed) error {
		e, err := t.newEstate(ctx, l)
		if err == nil {
			err = e.grow(ctx, resources)
		}
		if err != nil {
			return err
		}
		return measure(e)
	})
}
