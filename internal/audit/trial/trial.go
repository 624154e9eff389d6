// Package trial asks admission, by dry runs, what it would make of a live object today, and which webhook would.
package trial

import (
	"context"
	"crypto/rand"
	"strings"

	"k8s.io/client-go/util/flowcontrol"

	"github.com/hooktrail/hooktrail/internal/audit"
	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/internal/audit/inspect"
	"github.com/hooktrail/hooktrail/internal/audit/installation"
	"github.com/hooktrail/hooktrail/internal/audit/probes"
	"github.com/hooktrail/hooktrail/internal/dryrun"
)

// DefaultQPS is how many dry runs are sent in a second, unless the user says otherwise.
const DefaultQPS = 50

// Runner makes the dry runs of one command. It is safe for concurrent use.
type Runner struct {
	client  *cluster.Client
	limiter flowcontrol.RateLimiter

	// The rest is set only in a runner that traces.
	probes       *probes.Set
	installation installation.Installation
	token        string
}

// NewRunner returns a runner that sends at most qps dry runs a second.
func NewRunner(client *cluster.Client, qps float32) Runner {
	return Runner{client: client, limiter: flowcontrol.NewTokenBucketRateLimiter(qps, 1)}
}

// Tracing registers one set of probes for these kinds, and returns a runner with the same limit that uses
// them. remove is never nil, and must be called after an error too.
func (r Runner) Tracing(ctx context.Context, kinds []cluster.Kind) (_ Runner, remove func() error, err error) {
	r.token, remove = strings.ToLower(rand.Text()), func() error { return nil }
	if r.installation, err = installation.Find(ctx, r.client); err != nil {
		return r, remove, err
	}
	if r.probes, err = probes.Plan(r.client, r.installation, kinds, r.token); err != nil {
		return r, remove, err
	}
	return r, func() error { return r.probes.Remove(ctx) }, r.probes.Create(ctx)
}

// MarkStale sets the findings that admission would now make differently, or not at all, apart.
func (r Runner) MarkStale(ctx context.Context, ref cluster.Ref, live map[string]any, findings []inspect.Finding) {
	for f, v := range r.judge(ctx, ref, live, findings) {
		switch d := &f.Detail; v.Outcome {
		case dryrun.Different:
			d.Stale, d.Differences = audit.MadeDifferently, v.differences
		case dryrun.Unknown:
			d.Stale, d.Unanswered = audit.StaleUnknown, v.doubt
		case dryrun.NotMade:
			d.Stale = audit.NoLongerMade
		case dryrun.Same, dryrun.Stamp:
		}
	}
}
