package main

import (
	"context"
	"errors"
	"fmt"
	"os/exec"

	"github.com/hooktrail/hooktrail/e2e/lab"
)

func compareTypedPlans(ctx context.Context, s sizes, report func(row)) error {
	return comparePlans(ctx, layout{kind: "typed", aliases: 1}, s.plans["typed"], report)
}

// compareManifestPlans uses several aliases, which lifts the limit of five reads a second for plain Terraform too.
func compareManifestPlans(ctx context.Context, s sizes, report func(row)) error {
	return comparePlans(ctx, layout{kind: "manifest", aliases: s.aliases}, s.plans["manifest"], report)
}

func comparePlans(ctx context.Context, l layout, plans []planSize, report func(row)) error {
	return onEstate(ctx, l, l.aliases, func(e *estate) error {
		for _, size := range plans {
			err := e.grow(ctx, size.resources)
			if err == nil && l.kind == "typed" {
				err = e.saveRefresh(ctx)
			}
			if err != nil {
				return err
			}
			ours, plain, err := e.takeTurns(ctx, size.rounds, always(e.emptyPlan()), e.wrapped(), e.plain())
			if err != nil {
				return err
			}
			what := fmt.Sprintf("plan, %d %s, ", size.resources, e.kind)
			report(ratio(what+"time, to plain", ours.seconds, plain.seconds, "s", size.limit))
			// Each alias looks for the recorder's key in two places, whatever the number of resources.
			report(ratio(what+"API calls, to plain", ours.requests-float64(2*l.aliases), plain.requests, "calls", 1))
		}
		return nil
	})
}

// compareOneProvider plans manifests as most teams do, near the cluster and far from it.
func compareOneProvider(ctx context.Context, s sizes, report func(row)) error {
	return onEstate(ctx, layout{kind: "manifest", aliases: 1}, s.resources, func(e *estate) error {
		distant, stop, err := e.distantKubeconfig(ctx)
		if err != nil {
			return err
		}
		defer stop()
		for _, path := range []struct{ name, kubeconfig string }{{"one provider", e.Deployer.Kubeconfig}, {addedDelay.String() + " away", distant}} {
			e.workspace = e.workspace.As(e.Deployer, "KUBE_CONFIG_PATH="+path.kubeconfig)
			ours, plain, err := e.takeTurns(ctx, 1, always(e.emptyPlan()), e.wrapped(), e.plain())
			if err != nil {
				return err
			}
			report(ratio(fmt.Sprintf("plan, %d manifest, %s, to plain", s.resources, path.name), ours.seconds, plain.seconds, "s", 0.2))
		}
		return nil
	})
}

// compareApplies measures both kinds of injector. One that acts only on creation takes three dry runs in place of one.
func compareApplies(ctx context.Context, s sizes, report func(row)) error {
	return errors.Join(raceApplies(ctx, s, applyRace{"injected on each write", true, 1.2, 6}, report), raceApplies(ctx, s, applyRace{"injected on creation", false, 1.4, 8}, report))
}

// applyRace is one kind of injector, with the targets for the time against plain Terraform's and for the requests of one update.
type applyRace struct {
	what           string
	relabelled     bool
	time, requests float64
}

func raceApplies(ctx context.Context, s sizes, race applyRace, report func(row)) error {
	return onEstate(ctx, layout{kind: "typed", aliases: 1, relabelled: race.relabelled}, s.resources, func(e *estate) error {
		wrapped, plain := e.wrapped(), e.plain()
		wrapped.shows = fmt.Sprintf("%d changed", s.resources)
		plain.shows = wrapped.shows
		update := func(run int) []string { return []string{"apply", "-auto-approve", fmt.Sprint("-var=greeting=", run)} }
		ours, baseline, err := e.takeTurns(ctx, s.rounds, update, wrapped, plain)
		if err == nil {
			what, updates := fmt.Sprintf("apply, %d updates, %s, ", s.resources, race.what), float64(s.resources)
			report(ratio(what+"to plain", ours.seconds, baseline.seconds, "s", race.time))
			report(row{what: what + "each", value: ours.requests / updates, limit: race.requests, unit: "requests", detail: fmt.Sprintf("plain takes %.1f", baseline.requests/updates)})
		}
		return err
	})
}

// compareFirstPlans starts where a new user does. Plain Terraform shows its diff there, and hooktrail must show none.
func compareFirstPlans(ctx context.Context, s sizes, report func(row)) error {
	return onEstate(ctx, layout{kind: "typed", aliases: 1, unrecorded: true}, s.resources, func(e *estate) error {
		race := func(rounds int) (ours, plain cost, err error) {
			wrapped := e.wrapped()
			wrapped.args = []string{"-detailed-exitcode"}
			return e.takeTurns(ctx, rounds, always([]string{"plan"}), wrapped, contender{workspace: e.workspace, shows: "to change"})
		}
		few, plain, err := race(s.rounds)
		if err != nil {
			return err
		}
		report(ratio(fmt.Sprintf("first plan, %d unrecorded, to plain", s.resources), few.seconds, plain.seconds, "s", 3))
		if err := e.grow(ctx, 10*s.resources); err != nil {
			return err
		}
		many, plain, err := race(1)
		if err == nil {
			r := ratio(fmt.Sprintf("first plan, %d unrecorded to %d", 10*s.resources, s.resources), many.seconds, few.seconds, "s", 10*linearSlack)
			r.detail += fmt.Sprintf("; plain takes %.2f s", plain.seconds)
			report(r)
		}
		return err
	})
}

func comparePackage(ctx context.Context, s sizes, report func(row)) error {
	return onEstate(ctx, layout{kind: "typed", aliases: 1}, s.resources, func(e *estate) error {
		state, err := e.state()
		if err != nil {
			return err
		}
		packaged, err := e.NewWorkspace(ctx, lab.WorkspaceOptions{Config: e.config(), Packaged: true, Files: map[string]string{"terraform.tfstate": string(state)}})
		if err != nil {
			return err
		}
		ours, prefixed, err := e.takeTurns(ctx, s.rounds, always(e.emptyPlan()), contender{workspace: packaged}, e.wrapped())
		if err == nil {
			report(ratio(fmt.Sprintf("plan, %d typed, the package to the prefix", s.resources), ours.seconds, prefixed.seconds, "s", 1.1))
		}
		return err
	})
}

func compareAliases(ctx context.Context, s sizes, report func(row)) error {
	return onEstate(ctx, layout{kind: "typed", aliases: s.aliases}, s.resources, func(e *estate) error {
		var peaks [2]float64
		for i, c := range []contender{e.wrapped(), e.plain()} {
			err := e.run(ctx, c, e.emptyPlan(), func(cmd *exec.Cmd) (err error) {
				peaks[i], err = lab.PeakMemory(cmd)
				return err
			})
			if err != nil {
				return err
			}
		}
		report(row{
			what: fmt.Sprintf("plan, %d aliases, memory above plain", s.aliases), value: peaks[0] - peaks[1], limit: 100, unit: "MB",
			detail: fmt.Sprintf("%.0f against %.0f MB", peaks[0], peaks[1]),
		})
		return nil
	})
}
