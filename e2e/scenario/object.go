package scenario

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	gocmp "github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/hooktrail/hooktrail/e2e/lab"
)

// kubectl runs a verb on the object that the step addresses.
func (p *Play) kubectl(ctx context.Context, user *lab.User, verb string, step Step, flags ...string) (string, error) {
	object := p.expand(cmp.Or(step.Object, p.scenario.Object))
	return user.Kubectl(ctx, append([]string{"-n", p.namespace, verb, object}, flags...)...)
}

func (p *Play) patch(ctx context.Context, step Step) error {
	patch, err := json.Marshal(step.Patch)
	if err != nil {
		return err
	}
	flags := []string{"-p", string(patch), "--type=" + cmp.Or(step.Type, "merge"), "--field-manager=" + step.Manager}
	if step.Subresource != "" {
		flags = append(flags, "--subresource="+step.Subresource)
	}
	user := p.cluster.Deployer
	if !isLabUser(step.As) {
		flags = append(flags, "--as="+step.As, "--as-group=system:masters")
	} else if user, err = p.labUser(ctx, step.As); err != nil {
		return err
	}
	_, err = p.kubectl(ctx, user, "patch", step, flags...)
	return err
}

func (p *Play) wait(ctx context.Context, step Step) error {
	_, err := p.kubectl(ctx, p.cluster.Deployer, "wait", step, "--for="+step.Wait, "--timeout="+p.waitLimit.String())
	return err
}

func (p *Play) read(ctx context.Context, step Step) (map[string]any, error) {
	document, err := p.kubectl(ctx, p.cluster.Deployer, "get", step, "-o", "json", "--show-managed-fields")
	if err != nil {
		return nil, err
	}
	var live map[string]any
	err = json.Unmarshal([]byte(document), &live)
	return live, err
}

// checkUnchanged runs the step's command between two reads of the object.
func (p *Play) checkUnchanged(ctx context.Context, step Step) error {
	before, err := p.read(ctx, step)
	if err != nil {
		return err
	}
	if err := p.command(ctx, step); err != nil {
		return err
	}
	after, err := p.read(ctx, step)
	if err != nil {
		return err
	}
	for _, pointer := range step.Unchanged {
		if pointer.lookup(before) == nil {
			return fmt.Errorf("unchanged %s: there was nothing", pointer)
		}
		if diff := gocmp.Diff(pointer.lookup(before), pointer.lookup(after)); diff != "" {
			return fmt.Errorf("unchanged %s: it changed (-before +after):\n%s", pointer, diff)
		}
	}
	return nil
}

func (p *Play) checkLive(ctx context.Context, step Step) error {
	live, err := p.read(ctx, step)
	if err != nil {
		return err
	}
	var errs []error
	for _, pointer := range slices.Sorted(maps.Keys(step.Live)) {
		if got, want := pointer.lookup(live), step.Live[pointer]; !reflect.DeepEqual(got, want) {
			errs = append(errs, fmt.Errorf("live %s: want %#v, got %#v", pointer, want, got))
		}
	}
	return errors.Join(errs...)
}
