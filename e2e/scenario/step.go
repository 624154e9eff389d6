package scenario

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/json"

	"github.com/hooktrail/hooktrail/e2e/lab"
)

// writers are the users that a patch step can act as.
var writers = map[string]func(*lab.Cluster) *lab.User{
	"deployer":   func(c *lab.Cluster) *lab.User { return c.Deployer },
	"person":     func(c *lab.Cluster) *lab.User { return c.Person },
	"controller": func(c *lab.Cluster) *lab.User { return c.Controller },
	"pipeline":   func(c *lab.Cluster) *lab.User { return c.Pipeline },
}

func (p *Play) step(ctx context.Context, step Step) error {
	if step.V != nil {
		p.workspace.Env = append(p.workspace.Env, "TF_VAR_v="+step.V.String())
	}
	var err error
	switch {
	case step.Apply != "":
		err = p.terraform(ctx, step.Stock, step.Apply, map[int]string{0: "ok", 1: "fails"}, "apply", "-auto-approve")
	case step.Plan != "":
		err = p.terraform(ctx, step.Stock, step.Plan, map[int]string{0: "empty", 2: "changes"}, "plan", "-detailed-exitcode")
	case step.Patch != nil:
		err = p.patch(ctx, step)
	case step.Live != nil:
		err = p.checkLive(ctx, step.Live)
	default:
		p.mu.Lock()
		p.edits[*step.Webhook] = step.Edits
		p.mu.Unlock()
	}
	if err != nil {
		return err
	}
	if step.Shows != "" && !p.outputMatches(step.Shows) {
		return fmt.Errorf("the output lacks /%s/:\n%s", step.Shows, p.output)
	}
	if step.Hides != "" && p.outputMatches(step.Hides) {
		return fmt.Errorf("the output holds /%s/:\n%s", step.Hides, p.output)
	}
	return nil
}

func (p *Play) outputMatches(pattern string) bool {
	return regexp.MustCompile("(?s)" + pattern).MatchString(p.output)
}

// terraform runs a command and checks that its exit status stands for the wanted outcome.
func (p *Play) terraform(ctx context.Context, stock bool, want string, outcomes map[int]string, args ...string) error {
	run := p.workspace.Wrapped
	if stock {
		run = p.workspace.Plain
	}
	result, err := run(ctx, args...)
	if err != nil {
		return err
	}
	p.output = result.Output
	if got := cmp.Or(outcomes[result.ExitCode], fmt.Sprint("exit status ", result.ExitCode)); got != want {
		return fmt.Errorf("%s: want %s, got %s:\n%s", args[0], want, got, p.output)
	}
	return nil
}

func (p *Play) object() string { return strings.ReplaceAll(p.scenario.Object, "$ns", p.namespace) }

func (p *Play) patch(ctx context.Context, step Step) error {
	patch, err := json.Marshal(step.Patch)
	if err != nil {
		return err
	}
	_, err = writers[step.As](p.cluster).Kubectl(ctx, "-n", p.namespace, "patch", p.object(), "-p", string(patch),
		"--type="+cmp.Or(step.Type, "merge"), "--field-manager="+step.Manager)
	return err
}

func (p *Play) checkLive(ctx context.Context, want map[Pointer]any) error {
	document, err := p.cluster.Deployer.Kubectl(ctx, "-n", p.namespace, "get", p.object(), "-o", "json")
	if err != nil {
		return err
	}
	var live map[string]any
	if err := json.Unmarshal([]byte(document), &live); err != nil {
		return err
	}
	var errs []error
	for _, pointer := range slices.Sorted(maps.Keys(want)) {
		if got := pointer.lookup(live); !reflect.DeepEqual(got, want[pointer]) {
			errs = append(errs, fmt.Errorf("live %s: want %#v, got %#v", pointer, want[pointer], got))
		}
	}
	return errors.Join(errs...)
}
