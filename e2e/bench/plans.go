package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/hooktrail/hooktrail/e2e/lab"
)

// providerRequests logs one line for each request that the provider makes.
const providerRequests = `
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules: [{level: Metadata, users: [deployer]}]
`

func compareTypedPlans(ctx context.Context, s sizes, report func(row)) error {
	return comparePlans(ctx, "typed", 1, s.plans["typed"], report)
}

// compareManifestPlans uses several aliases, since one provider reads five manifests a second.
func compareManifestPlans(ctx context.Context, s sizes, report func(row)) error {
	return comparePlans(ctx, "manifest", s.aliases, s.plans["manifest"], report)
}

func comparePlans(ctx context.Context, kind string, aliases int, plans []planSize, report func(row)) error {
	return onTestbed(ctx, lab.Options{AuditPolicy: providerRequests}, func(t testbed) error {
		e, err := t.newEstate(ctx, kind, aliases)
		if err != nil {
			return err
		}
		for _, size := range plans {
			if err := e.racePlans(ctx, size, report); err != nil {
				return err
			}
		}
		return nil
	})
}

func (e *estate) racePlans(ctx context.Context, size planSize, report func(row)) error {
	if err := e.grow(ctx, size.resources); err != nil {
		return err
	}
	seconds, requests := map[bool][]float64{}, map[bool][]float64{}
	for round := range size.rounds {
		for _, wrapped := range []bool{round%2 == 0, round%2 != 0} {
			err := e.plan(ctx, wrapped, func(cmd *exec.Cmd) error {
				before, beforeErr := e.requestsSoFar()
				start := time.Now()
				err := cmd.Run()
				seconds[wrapped] = append(seconds[wrapped], time.Since(start).Seconds())
				after, afterErr := e.requestsSoFar()
				requests[wrapped] = append(requests[wrapped], float64(after-before))
				return errors.Join(beforeErr, err, afterErr)
			})
			if err != nil {
				return err
			}
		}
	}
	what := fmt.Sprintf("plan, %d %s, ", size.resources, e.kind)
	report(ratio(what+"time, to plain", median(seconds[true]), median(seconds[false]), "s", 1))
	report(ratio(what+"API calls, to plain", median(requests[true]), median(requests[false]), "calls", 1))
	return nil
}

func (t testbed) requestsSoFar() (int, error) {
	log, err := os.ReadFile(t.AuditLog())
	return bytes.Count(log, []byte("\n")), err
}

func compareAliases(ctx context.Context, s sizes, report func(row)) error {
	return onTestbed(ctx, lab.Options{}, func(t testbed) error {
		e, err := t.newEstate(ctx, "typed", s.aliases)
		if err != nil {
			return err
		}
		if err := e.grow(ctx, s.plans["typed"][0].resources); err != nil {
			return err
		}
		peak := map[bool]float64{}
		for _, wrapped := range []bool{true, false} {
			err := e.plan(ctx, wrapped, func(cmd *exec.Cmd) (err error) {
				peak[wrapped], err = lab.PeakMemory(cmd)
				return err
			})
			if err != nil {
				return err
			}
		}
		report(row{
			what: fmt.Sprintf("plan, %d aliases, memory above plain", s.aliases), value: peak[true] - peak[false], limit: 100, unit: "MB",
			detail: fmt.Sprintf("%.0f against %.0f MB", peak[true], peak[false]),
		})
		return nil
	})
}
