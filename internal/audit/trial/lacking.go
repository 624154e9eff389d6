package trial

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hooktrail/hooktrail/internal/audit"
	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/internal/audit/inspect"
	"github.com/hooktrail/hooktrail/internal/dryrun"
	"github.com/hooktrail/hooktrail/internal/injection"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/schema"
	"github.com/hooktrail/hooktrail/record"
)

// Lacking returns what admission would make of a copy of the object, in places where the object has no known injection.
// It asks about an update if no copy can be made. A value that is new on every call is not among the results.
func (r Runner) Lacking(ctx context.Context, ref cluster.Ref, live map[string]any, findings []inspect.Finding) []inspect.Finding {
	sender := &admission{r, ref, (&unstructured.Unstructured{Object: live}).GetResourceVersion()}
	series, content := dryrun.NewSeries(ctx, sender, schema.Of(live), live), dryrun.Content(live)
	run, err := series.Create(content)
	if err != nil {
		if run, err = series.Update(content); err != nil {
			return nil
		}
	}
	var lacking []inspect.Finding
	for _, made := range run.Made.Changes {
		isKnown := slices.ContainsFunc(findings, func(f inspect.Finding) bool { return jsondiff.Overlap(f.Path, made.Path) })
		if isKnown || made.IsDefault() || (injection.Resource{}).IsDefault(live, made) || made.Repeats() || !run.IsSteady(made) {
			continue
		}
		for _, c := range made.Elements() {
			entry := record.Entry{Path: c.Path, Op: c.Op, By: record.Webhook, Evidence: record.Inferred}
			lacking = append(lacking, inspect.Finding{Finding: record.Finding{Entry: entry}, Detail: audit.Detail{Stale: audit.Lacking}})
		}
	}
	return lacking
}
