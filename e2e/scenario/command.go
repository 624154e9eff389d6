package scenario

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hooktrail/hooktrail/e2e/lab"
)

// gaveUp is what the relay says when it passes a resource through unfiltered, or cannot update it. A step must expect that by its own words.
var gaveUp = regexp.MustCompile(`hooktrail\s+(could not filter|cannot follow|could not prepare)`)

// command takes a step that runs a program.
func (p *Play) command(ctx context.Context, step Step) error {
	if len(step.Kubectl)+len(step.Helm) > 0 {
		step.As = cmp.Or(step.As, "person")
	}
	user, err := p.labUser(ctx, cmp.Or(step.As, "deployer"))
	if err != nil {
		return err
	}
	var env []string
	for name, value := range step.Env {
		env = append(env, name+"="+value)
	}
	var result lab.Result
	run := func() (err error) {
		result, err = p.execute(ctx, p.workspace.As(user, env...), step)
		return err
	}
	var sent lab.Writes
	if step.DryRuns != nil || step.Writes != nil {
		sent, err = p.cluster.WritesDuring(user, p.namespace, run)
	} else {
		err = run()
	}
	if err != nil {
		return err
	}
	// The order in which the two streams arrive is a race, so patterns see one after the other.
	err = errors.Join(step.checkStatus(result.ExitCode), step.checkOutput(result.Stdout+result.Stderr),
		checkCount("dry_runs", step.DryRuns, sent.DryRuns), checkCount("writes", step.Writes, sent.Real))
	if err != nil {
		return fmt.Errorf("%w:\n%s", err, result.Output)
	}
	if step.SameAs != "" {
		if saved, err := os.ReadFile(filepath.Join(p.workspace.Dir, step.SameAs)); err != nil || string(saved) != result.Stdout {
			return errors.Join(fmt.Errorf("the output differs from %s:\n%s", step.SameAs, result.Output), err)
		}
	}
	if step.Save != "" {
		return p.workspace.WriteFile(step.Save, result.Stdout)
	}
	return nil
}

func (p *Play) execute(ctx context.Context, workspace *lab.Workspace, step Step) (lab.Result, error) {
	var args []string
	switch {
	case step.Apply != "":
		args = append([]string{"apply", "-auto-approve"}, step.Args...)
	case step.Plan != "":
		args = append([]string{"plan", "-detailed-exitcode"}, step.Args...)
	default:
		for _, arg := range slices.Concat(step.Hooktrail, step.Kubectl, step.Helm) {
			args = append(args, p.expand(arg))
		}
	}
	if len(step.Kubectl)+len(step.Helm) > 0 {
		name := "helm"
		if len(step.Kubectl) > 0 {
			name, args = "kubectl", append([]string{"--cache-dir=" + filepath.Join(p.cluster.Dir, "kubectl-cache")}, args...)
		}
		program, err := lab.Tool(name)
		if err != nil {
			return lab.Result{}, err
		}
		return workspace.Run(ctx, program, append([]string{"--namespace=" + p.namespace}, args...)...)
	}
	if step.Stock {
		return workspace.Plain(ctx, args...)
	}
	if step.runsTerraform() && !step.Released {
		return workspace.Wrapped(ctx, args...)
	}
	if step.runsTerraform() {
		args = append([]string{"run", "--", workspace.Program}, args...)
	}
	binary, err := p.binary(step.Released)
	if err != nil {
		return lab.Result{}, err
	}
	return workspace.Run(ctx, binary, args...)
}

func (step Step) checkStatus(status int) error {
	describe := func(status int) string { return fmt.Sprint("exit status ", status) }
	key, want, got := "hooktrail", describe(step.Exit), ""
	switch {
	case step.Apply != "":
		key, want, got = "apply", step.Apply, map[int]string{0: "ok", 1: "fails"}[status]
	case step.Plan != "":
		key, want, got = "plan", step.Plan, map[int]string{0: "empty", 2: "changes"}[status]
	}
	if got = cmp.Or(got, describe(status)); got != want {
		return fmt.Errorf("%s: want %s, got %s", key, want, got)
	}
	return nil
}

func (step Step) checkOutput(output string) error {
	matches := func(pattern string) bool {
		return !slices.ContainsFunc(partsOf(pattern), func(part string) bool { return !regexp.MustCompile("(?s)" + part).MatchString(output) })
	}
	switch {
	case gaveUp.MatchString(output) && !gaveUp.MatchString(step.Shows):
		return errors.New("hooktrail gave up on a resource")
	case step.Shows != "" && !matches(step.Shows):
		return fmt.Errorf("the output lacks /%s/", step.Shows)
	case step.Hides != "" && matches(step.Hides):
		return fmt.Errorf("the output holds /%s/", step.Hides)
	}
	return nil
}

// partsOf splits a pattern of the form (?=A)(?=B), which asks for both, and which Go's regular expressions lack.
func partsOf(pattern string) []string {
	if lookaheads, isList := strings.CutPrefix(pattern, "(?="); isList {
		return strings.Split(strings.TrimSuffix(lookaheads, ")"), ")(?=")
	}
	return []string{pattern}
}

func checkCount(key string, want *int, requests []string) error {
	if want != nil && *want != len(requests) {
		return fmt.Errorf("%s: want %d, got %d %q", key, *want, len(requests), requests)
	}
	return nil
}
