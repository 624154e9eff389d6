package kubernetes

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"path"
	"strconv"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/terraform/apiproxy"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/update"
	"github.com/hooktrail/hooktrail/record"
)

// object is one object at the end of an API proxy. It is a [update.Cluster] whose writes
// use the verb that the provider's own would, and so need no other right.
type object struct {
	proxy   *apiproxy.Proxy
	ref     apiproxy.Ref
	subject record.Subject
	manager string
	// replaces is true if the provider updates with PUT.
	replaces bool
	// mark is empty for a partial resource: its object, and so its record, are somebody else's.
	mark      record.Mark
	userAgent string
	// recordRefusedBy names the policy for whose sake a write has left the record alone.
	recordRefusedBy string
}

// replacedWhole are the kinds whose typed resources update with PUT.
var replacedWhole = []string{"CronJob", "Ingress", "IngressClass"}

// follow takes over the manner of the provider's write.
func (o *object) follow(r apiproxy.Request) {
	o.ref.Version, o.replaces, o.userAgent = r.Ref.Version, r.Method == http.MethodPut, r.UserAgent
}

// followRead takes over the version in which the provider has read the object. One autoscaler resource uses either of two.
func (o *object) followRead(live map[string]any) {
	o.ref.Version = path.Base(record.SubjectOf(live).APIVersion)
}

func (o *object) Get(ctx context.Context) (map[string]any, error) {
	return o.proxy.SendRetrying(ctx, apiproxy.Request{Method: http.MethodGet, Ref: o.ref, UserAgent: o.userAgent})
}

// getOnce is for a caller that leaves any failure to the provider.
func (o *object) getOnce(ctx context.Context) (map[string]any, error) {
	return o.proxy.Send(ctx, apiproxy.Request{Method: http.MethodGet, Ref: o.ref})
}

// kindKey is the same for all objects of one kind and version on one API proxy.
type kindKey struct {
	proxy *apiproxy.Proxy
	ref   apiproxy.Ref
}

func (o *object) kindKey() kindKey {
	return kindKey{o.proxy, apiproxy.Ref{Group: o.ref.Group, Version: o.ref.Version, Resource: o.ref.Resource}}
}

func (o *object) Update(ctx context.Context, live, object map[string]any) (map[string]any, error) {
	return o.update(ctx, live, object, false)
}

func (o *object) DryRunUpdate(ctx context.Context, live, object map[string]any) (map[string]any, error) {
	return o.update(ctx, live, object, true)
}

func (o *object) update(ctx context.Context, live, object map[string]any, dryRun bool) (map[string]any, error) {
	// A dry run answers for the content, whichever version is stored by now.
	var version any
	if !dryRun {
		version = jsondiff.At(live, record.FieldPath("metadata", "resourceVersion"))
	}
	if o.replaces {
		return o.write(ctx, http.MethodPut, runtime.ContentTypeJSON, o.query(dryRun), withMetadata(object, "resourceVersion", version))
	}
	patch, err := jsondiff.MergePatch(live, object)
	if err != nil {
		return nil, err
	}
	return o.write(ctx, http.MethodPatch, string(types.MergePatchType), o.query(dryRun), withMetadata(patch, "resourceVersion", version))
}

func (o *object) DryRunCreate(ctx context.Context, object map[string]any) (map[string]any, error) {
	result, err := o.send(ctx, http.MethodPost, runtime.ContentTypeJSON, o.query(true), object)
	if err != nil {
		return o.createUnrecorded(ctx, o.query(true), object, err)
	}
	return result, nil
}

func (o *object) Apply(ctx context.Context, object map[string]any, options update.ApplyOptions) (map[string]any, error) {
	query := o.query(options.DryRun)
	query.Set("force", strconv.FormatBool(options.Force))
	return o.write(ctx, http.MethodPatch, string(types.ApplyPatchType), query, object)
}

func (o *object) query(dryRun bool) url.Values { return apiproxy.WriteOptions(o.manager, dryRun) }

func (o *object) send(ctx context.Context, method, contentType string, query url.Values, body map[string]any) (map[string]any, error) {
	return o.proxy.SendObject(ctx, apiproxy.Request{Method: method, Ref: o.ref, ContentType: contentType, Query: query, UserAgent: o.userAgent}, body)
}

// withMetadata returns a copy of an object with one field of its metadata set, or removed if value is nil.
func withMetadata(object map[string]any, name string, value any) map[string]any {
	had, _ := object["metadata"].(map[string]any)
	metadata := map[string]any{}
	maps.Copy(metadata, had)
	if metadata[name] = value; value == nil {
		delete(metadata, name)
	}
	object = maps.Clone(object)
	object["metadata"] = metadata
	return object
}

// isOlder reports whether one version of an object was stored before another.
func isOlder(a, b map[string]any) bool {
	version := func(object map[string]any) uint64 {
		number, _ := strconv.ParseUint((&unstructured.Unstructured{Object: object}).GetResourceVersion(), 10, 64)
		return number
	}
	return version(a) < version(b)
}
