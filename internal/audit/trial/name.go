package trial

import (
	"cmp"
	"context"
	"slices"

	registrationv1 "k8s.io/api/admissionregistration/v1"

	"github.com/hooktrail/hooktrail/internal/audit"
	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/internal/audit/inspect"
	"github.com/hooktrail/hooktrail/internal/audit/installation"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

// Name gives each finding that lacks a definite origin the webhooks that make it today. The runner must be [Runner.Tracing].
func (r Runner) Name(ctx context.Context, ref cluster.Ref, live map[string]any, findings []inspect.Finding) {
	isUnnamed := func(f inspect.Finding) bool {
		return f.By == record.Webhook && f.State != record.Differs && len(f.Origin.Webhooks) == 0 && !f.Origin.BuiltIn
	}
	if !slices.ContainsFunc(findings, isUnnamed) {
		return
	}
	t := r.try(ctx, ref, live, findings)
	candidates := map[registrationv1.OperationType][]audit.Webhook{}
	for f, v := range t.verdicts {
		if !isUnnamed(*f) {
			continue
		}
		if v.outcome == unmade {
			f.Detail.Unanswered = cmp.Or(f.Detail.Unanswered, v.doubt, "no webhook makes it today")
			continue
		}
		if _, known := candidates[v.operation]; !known {
			candidates[v.operation] = t.candidates(ctx, v)
		}
		path := f.Path
		if v.made != nil && jsondiff.At(v.by.Answer, path) == nil {
			path = v.made.Path // An element without a key has another path when its content differs.
		}
		atFirstHook := jsondiff.At(v.by.stops[0].Object, path)
		if f.Detail.Replaced == nil && atFirstHook != nil && f.Replaced(atFirstHook, nil) {
			f.Detail.Replaced = atFirstHook
		}
		switch webhooks := r.probes.Name(path, f.Op, v.by.stops, candidates[v.operation]); {
		case len(webhooks) > 0 && v.outcome == altered:
			// The value that the object has may be a predecessor's.
			f.Origin, f.Detail.Unanswered = audit.Origin{Candidates: webhooks}, "admission makes another value today"
		case len(webhooks) > 0:
			f.Origin = audit.Origin{Webhooks: webhooks}
		case record.Sum(atFirstHook) != record.Sum(jsondiff.At(v.by.Sent, path)):
			f.Origin = audit.Origin{BuiltIn: true}
		default:
			f.Detail.Unanswered = "the trace does not show where it changed"
		}
	}
}

// candidates tell the webhooks of one configuration apart. Finding them takes a request, so it counts against the limit.
func (t *trial) candidates(ctx context.Context, v verdict) []audit.Webhook {
	if t.limiter.Wait(ctx) != nil {
		return nil
	}
	return t.installation.Candidates(ctx, t.client, t.ref, v.operation, installation.LabelsOf(v.by.stops), func(registrationv1.MutatingWebhook) bool { return true })
}
