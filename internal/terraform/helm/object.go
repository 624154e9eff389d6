package helm

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/terraform/apiproxy"
	"github.com/hooktrail/hooktrail/record"
)

// object is one object of a release. It is a [dryrun.Admission], whose writes use Helm's verbs and so need no other right.
type object struct {
	release *release
	ref     apiproxy.Ref
	desired map[string]any
	// live is nil if the object does not exist.
	live map[string]any
}

var errNotServed = errors.New("the cluster does not serve this kind in this version")

// get returns the object, which has at least its desired content, even with an error.
func (r *release) get(ctx context.Context, declared map[string]any) (*object, error) {
	subject := record.SubjectOf(declared)
	subject.Namespace = cmp.Or(subject.Namespace, r.namespace)
	ref, err := r.cluster.Locate(ctx, subject)
	if err == nil {
		subject.Namespace = ref.Namespace
	}
	o := &object{release: r, ref: ref, desired: r.desired(declared, subject.Namespace)}
	if err == nil {
		o.live, err = r.cluster.SendRetrying(ctx, apiproxy.Request{Method: http.MethodGet, Ref: ref})
	}
	if status, isStatus := errors.AsType[*apierrors.StatusError](err); isStatus && apierrors.IsNotFound(err) {
		// The same status answers for a version that is no longer served, under which the object may well exist.
		if details := status.ErrStatus.Details; details == nil || details.Name != subject.Name || len(details.Causes) > 0 {
			return o, errNotServed
		}
		return o, nil
	}
	return o, err
}

func (o *object) subject() record.Subject { return record.SubjectOf(o.desired) }

func (o *object) DryRunCreate(ctx context.Context, object map[string]any) (map[string]any, error) {
	return o.send(ctx, apiproxy.Request{Method: http.MethodPost}, object, true)
}

func (o *object) DryRunUpdate(ctx context.Context, live, object map[string]any) (map[string]any, error) {
	return o.patch(ctx, live, object, true)
}

// store creates the object, or gives it new content unless it has changed since it was read.
func (o *object) store(ctx context.Context, object map[string]any) (err error) {
	if o.live == nil {
		_, err = o.send(ctx, apiproxy.Request{Method: http.MethodPost}, object, false)
	} else {
		_, err = o.patch(ctx, o.live, object, false)
	}
	return err
}

func (o *object) patch(ctx context.Context, live, object map[string]any, dryRun bool) (map[string]any, error) {
	patch, err := jsondiff.MergePatch(live, object)
	if err != nil {
		return nil, err
	}
	if version := record.FieldPath("metadata", "resourceVersion"); !dryRun {
		patch = jsondiff.With(patch, version, jsondiff.At(live, version))
	}
	return o.send(ctx, apiproxy.Request{Method: http.MethodPatch, ContentType: string(types.MergePatchType)}, patch, dryRun)
}

func (o *object) send(ctx context.Context, request apiproxy.Request, body map[string]any, dryRun bool) (map[string]any, error) {
	request.Ref, request.Query = o.ref, apiproxy.WriteOptions(o.release.fieldManager(), dryRun)
	return o.release.cluster.SendObject(ctx, request, body)
}

// isAutoscaled reports whether a HorizontalPodAutoscaler targets the object. KEDA makes one too, and keeps it at a count of zero.
func (o *object) isAutoscaled(ctx context.Context) (bool, error) {
	ref := apiproxy.Ref{Group: "autoscaling", Version: "v2", Resource: "horizontalpodautoscalers", Namespace: o.ref.Namespace}
	list, err := o.release.cluster.SendRetrying(ctx, apiproxy.Request{Method: http.MethodGet, Ref: ref})
	return slices.ContainsFunc(itemsOf(list), func(autoscaler map[string]any) bool {
		target, _ := jsondiff.At(autoscaler, record.FieldPath("spec", "scaleTargetRef")).(map[string]any)
		return target["kind"] == o.subject().Kind && target["name"] == o.ref.Name
	}), err
}
