package trial

import (
	"context"
	"fmt"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/internal/denial"
	"github.com/hooktrail/hooktrail/internal/dryrun"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/trail"
	"github.com/hooktrail/hooktrail/record"
)

// ask sends an intent as a dry run: of an update, or of the creation of a copy.
func (t *trial) ask(ctx context.Context, operation registrationv1.OperationType, intent map[string]any) (answer, error) {
	a := answer{live: t.live, injected: dryrun.Between(intent, t.live)}
	sent := dryrun.InPlaceOf(t.live, intent)
	if operation == registrationv1.Create {
		sent = dryrun.CopyOf(intent)
	}
	var admitted map[string]any
	send := func() (stops []trail.Stop, err error) {
		if err = t.limiter.Wait(ctx); err == nil {
			admitted, err = t.send(ctx, operation, sent)
		}
		if err == nil && t.probes != nil {
			a.stops, err = cluster.StopsIn(admitted, t.token)
		}
		return a.stops, err
	}
	var err error
	if t.probes == nil {
		_, err = send()
	} else {
		err = t.probes.Await(ctx, send)
	}
	if err == nil {
		a.Probe = dryrun.NewProbe(a.injected, sent, admitted)
	}
	return a, err
}

func (t *trial) send(ctx context.Context, operation registrationv1.OperationType, object map[string]any) (map[string]any, error) {
	var mark record.Mark
	if t.probes != nil {
		mark = record.Mark(trail.Prefix + t.token)
	}
	if operation == registrationv1.Create {
		// An apply, because the API server wipes the selfLink of a plain creation before admission.
		ref := t.ref
		ref.Name = dryrun.CopyName(ref.Name)
		return t.client.DryRun(ctx, ref, object, cluster.TerraformManager, mark)
	}
	// The object may have changed since it was listed, as when a controller keeps writing its status. A custom
	// resource needs a resourceVersion, so the present one is asked for after a conflict.
	for attempt := 1; ; attempt++ {
		sent := &unstructured.Unstructured{Object: jsondiff.With(object, record.FieldPath("metadata", "resourceVersion"), t.resourceVersion)}
		sent.SetSelfLink(string(mark))
		options := metav1.UpdateOptions{DryRun: []string{metav1.DryRunAll}, FieldManager: cluster.TerraformManager}
		admitted, err := t.client.Objects(t.ref.Kind, t.ref.Namespace).Update(ctx, sent, options)
		if err == nil {
			return admitted.Object, nil
		}
		if !apierrors.IsConflict(err) || attempt == attempts {
			return nil, err
		}
		present, err := t.client.Metadata(ctx, t.ref)
		if err != nil {
			return nil, err
		}
		t.resourceVersion = present.Metadata.ResourceVersion
	}
}

const attempts = 3

// isRefusal reports whether the cluster turned down the object, and not the user.
func isRefusal(err error) bool {
	return apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) || apierrors.IsForbidden(err) && !denial.IsUnauthorized(err)
}

// explain says why a dry run failed.
func (t *trial) explain(what string, err error) string {
	if denial.IsUnauthorized(err) {
		return "you may not make a dry run of " + what
	}
	return fmt.Sprintf("a dry run of %s failed: %v", what, denial.WithoutValues(err))
}
