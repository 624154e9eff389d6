package scenario

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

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
	if known := users[step.As]; known == nil {
		flags = append(flags, "--as="+step.As, "--as-group=system:masters")
	} else if user, err = known(p.cluster, ctx); err != nil {
		return err
	}
	_, err = p.kubectl(ctx, user, "patch", step, flags...)
	return err
}

func (p *Play) wait(ctx context.Context, step Step) error {
	_, err := p.kubectl(ctx, p.cluster.Deployer, "wait", step, "--for="+step.Wait, "--timeout="+p.waitLimit.String())
	return err
}

func (p *Play) checkLive(ctx context.Context, step Step) error {
	document, err := p.kubectl(ctx, p.cluster.Deployer, "get", step, "-o", "json")
	if err != nil {
		return err
	}
	var live map[string]any
	if err := json.Unmarshal([]byte(document), &live); err != nil {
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
