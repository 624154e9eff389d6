package main

import (
	"context"
	"embed"
	"errors"
	"os"

	"github.com/hooktrail/hooktrail/e2e/lab"
)

// script is the demo. cli is "terraform" or "tofu".
func script(cli string) []scene {
	return []scene{
		{
			claim:   "Day zero: plain Terraform creates a Deployment with one container, and the webhook changes it on the way in.",
			command: []string{cli, "apply", "-auto-approve"},
			shows:   []string{"1 added"},
		},
		{
			claim:   "Nobody has touched it, yet a plain plan wants to undo the webhook's work, now and after every apply.",
			command: []string{cli, "plan", "-detailed-exitcode"},
			status:  2,
			shows:   []string{`"cost-center"`, `"proxy"`},
		},
		{
			claim:   "Under hooktrail the same configuration, state and provider give a clean plan. Nothing is installed, and nothing is written.",
			command: []string{"hooktrail", "run", "--", cli, "plan", "-detailed-exitcode"},
			shows:   []string{"No changes."},
		},
		{
			before:  installRecorder,
			claim:   "The optional recorder is installed. The next update keeps the injections, and leaves a record of them.",
			command: []string{"hooktrail", "run", "--", cli, "apply", "-auto-approve", "-var=image=nginx:1.30"},
			shows:   []string{"1 changed"},
		},
		{
			claim:   "audit lists every injection in the cluster, and flags the risky ones.",
			command: []string{"hooktrail", "audit", "-A"},
			shows:   []string{"cost-center", "proxy"},
		},
		{
			before:  upgradeInjector,
			claim:   "The platform team upgrades the injector. Who still runs the old proxy?",
			command: []string{"hooktrail", "audit", "-A", "--stale"},
			status:  2,
			shows:   []string{"proxy", "made differently: image"},
			hides:   []string{"cost-center"},
		},
		{
			claim:   "--readmit brings it up to date, with no change to the configuration.",
			command: []string{"hooktrail", "run", "--readmit", "--", cli, "apply", "-auto-approve", "-var=image=nginx:1.30"},
			shows:   []string{"1 changed"},
		},
		{
			claim:   "The new proxy has landed.",
			command: []string{"kubectl", "get", "deployment/shop", "-o", "jsonpath={.spec.template.spec.containers[*].image}"},
			shows:   []string{"nginx:1.30 " + newProxy},
		},
		{
			claim:   "Now somebody edits the Deployment by hand.",
			command: []string{"kubectl", "label", "deployment/shop", "debug=on"},
			shows:   []string{"labeled"},
		},
		{
			claim:   "That is real drift, so it shows. The injected fields stay hidden.",
			command: []string{"hooktrail", "run", "--", cli, "plan", "-detailed-exitcode", "-var=image=nginx:1.30"},
			status:  2,
			shows:   []string{`"debug"`},
			hides:   []string{"cost-center", "proxy"},
		},
		{
			claim:   "explain marks the injected fields in the object itself.",
			command: []string{"hooktrail", "explain", "deployment/shop"},
			shows:   []string{"cost-center", "added by"},
		},
		{
			before:  installRelease,
			claim:   "The Helm release in ./cache has a Deployment too, and somebody changes its image.",
			command: []string{"kubectl", "set", "image", "deployment/cache", "cache=debug:1"},
			shows:   []string{"image updated"},
		},
		{
			claim:   "Plain Terraform is blind to that.",
			command: []string{cli, "-chdir=cache", "plan", "-detailed-exitcode"},
			shows:   []string{"No changes."},
		},
		{
			claim:   "--heal shows the edit, and not the injections.",
			command: []string{"hooktrail", "run", "--heal", "--", cli, "-chdir=cache", "plan", "-detailed-exitcode", "-out=plan"},
			status:  2,
			shows:   []string{"containers[name=cache].image", "kubectl-set"},
			hides:   []string{"cost-center", "proxy"},
		},
		{
			claim:   "The apply restores just that field.",
			command: []string{"hooktrail", "run", "--", cli, "-chdir=cache", "apply", "plan"},
			shows:   []string{"1 changed"},
		},
		{
			claim:   "The image is back, and the proxy has stayed.",
			command: []string{"kubectl", "get", "deployment/cache", "-o", "jsonpath={.spec.template.spec.containers[*].image}"},
			shows:   []string{"redis:8 " + newProxy},
		},
	}
}

func installRecorder(ctx context.Context, s stage) error {
	_, err := s.cluster.StartRecorder(ctx)
	return err
}

//go:embed cache
var release embed.FS

func installRelease(ctx context.Context, s stage) error {
	mirror, err := lab.Provider3.Mirror()
	if err == nil {
		err = os.CopyFS(s.workspace.Dir, release)
	}
	for _, args := range [][]string{{"init", "-plugin-dir=" + mirror}, {"apply", "-auto-approve"}} {
		var result lab.Result
		if err == nil {
			result, err = s.workspace.Plain(ctx, append([]string{"-chdir=cache"}, args...)...)
		}
		if err == nil && result.ExitCode != 0 {
			err = errors.New(result.Output)
		}
	}
	return err
}

func upgradeInjector(_ context.Context, s stage) error {
	s.injector.isUpgraded.Store(true)
	return nil
}
