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
	"github.com/hooktrail/hooktrail/internal/dryrun"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/schema"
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
	candidates := map[registrationv1.OperationType][]audit.Webhook{}
	for f, v := range r.judge(ctx, ref, live, findings) {
		if !isUnnamed(*f) {
			continue
		}
		if v.By == nil {
			f.Detail.Unanswered = cmp.Or(f.Detail.Unanswered, v.doubt, "no webhook makes it today")
			continue
		}
		stops, _ := cluster.StopsIn(v.By.Answer, r.token) // A dry run without them has failed.
		operation := registrationv1.Update
		if v.By.IsCreation() {
			operation = registrationv1.Create
		}
		// Candidates tell the webhooks of one configuration apart. Finding them takes a request, so it counts against the limit.
		if _, known := candidates[operation]; !known && r.limiter.Wait(ctx) == nil {
			candidates[operation] = r.installation.Candidates(ctx, r.client, ref, operation, installation.LabelsOf(stops), func(registrationv1.MutatingWebhook) bool { return true })
		}
		atFirstHook := jsondiff.At(stops[0].Object, v.path)
		if f.Detail.Replaced == nil && f.Replaced(atFirstHook) {
			f.Detail.Replaced = atFirstHook
		}
		switch webhooks := r.probes.Name(schema.Of(live), v.path, f.Op, stops, candidates[operation]); {
		case len(webhooks) > 0 && v.Outcome == dryrun.Different:
			// The value that the object has may be a predecessor's.
			f.Origin, f.Detail.Unanswered = audit.Origin{Candidates: webhooks}, "admission makes another value today"
		case len(webhooks) > 0:
			f.Origin = audit.Origin{Webhooks: webhooks}
		case record.Sum(atFirstHook) != record.Sum(jsondiff.At(v.By.Sent, v.path)):
			f.Origin = audit.Origin{BuiltIn: true}
		default:
			f.Detail.Unanswered = "the trace does not show where it changed"
		}
	}
}
