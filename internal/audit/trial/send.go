package trial

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/internal/denial"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/trail"
	"github.com/hooktrail/hooktrail/record"
)

// admission sends the dry runs about one object.
type admission struct {
	Runner
	ref             cluster.Ref
	resourceVersion string
}

// DryRunCreate applies, because the API server wipes the selfLink of a plain creation before admission.
func (a *admission) DryRunCreate(ctx context.Context, object map[string]any) (map[string]any, error) {
	ref := a.ref
	ref.Name = record.SubjectOf(object).Name
	return a.send(ctx, func(mark record.Mark) (map[string]any, error) {
		return a.client.DryRun(ctx, ref, object, cluster.TerraformManager, mark)
	})
}

// DryRunUpdate asks for the present resourceVersion after a conflict. The object may
// have changed since it was listed, as when a controller keeps writing its status.
func (a *admission) DryRunUpdate(ctx context.Context, _, object map[string]any) (map[string]any, error) {
	const attempts = 3
	return a.send(ctx, func(mark record.Mark) (map[string]any, error) {
		for attempt := 1; ; attempt++ {
			sent := &unstructured.Unstructured{Object: jsondiff.With(object, record.FieldPath("metadata", "resourceVersion"), a.resourceVersion)}
			sent.SetSelfLink(string(mark))
			options := metav1.UpdateOptions{DryRun: []string{metav1.DryRunAll}, FieldManager: cluster.TerraformManager}
			admitted, err := a.client.Objects(a.ref.Kind, a.ref.Namespace).Update(ctx, sent, options)
			if err == nil {
				return admitted.Object, nil
			}
			if !apierrors.IsConflict(err) || attempt == attempts {
				return nil, err
			}
			present, err := a.client.Metadata(ctx, a.ref)
			if err != nil {
				return nil, err
			}
			a.resourceVersion = present.Metadata.ResourceVersion
		}
	})
}

// send keeps to the limit. In a trace it repeats the dry run until the probes are in effect.
func (a *admission) send(ctx context.Context, dryRun func(record.Mark) (map[string]any, error)) (admitted map[string]any, err error) {
	limited := func(mark record.Mark) (map[string]any, error) {
		if err := a.limiter.Wait(ctx); err != nil {
			return nil, err
		}
		return dryRun(mark)
	}
	if a.probes == nil {
		return limited("")
	}
	err = a.probes.Await(ctx, func() ([]trail.Stop, error) {
		if admitted, err = limited(record.Mark(trail.Prefix + a.token)); err != nil {
			return nil, err
		}
		return cluster.StopsIn(admitted, a.token)
	})
	return admitted, err
}

// describeFailure says why a dry run failed.
func describeFailure(what string, err error) string {
	if denial.IsUnauthorized(err) {
		return "you may not make a dry run of " + what
	}
	return fmt.Sprintf("a dry run of %s failed: %v", what, denial.WithoutValues(err))
}
