package kubernetes

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/zclconf/go-cty/cty"
	"k8s.io/apimachinery/pkg/types"

	"github.com/hooktrail/hooktrail/internal/injection"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/terraform/apiproxy"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/repairs"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/typed"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/update"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
	"github.com/hooktrail/hooktrail/record"
)

func (h typedHandler) apply(c *call) error {
	n := c.note()
	prior, planned, err := c.statesToApply(n)
	// A plan that plain Terraform made shows the removal of the injections, and its patch expects them in place.
	if err != nil || planned.IsNull() || !prior.IsNull() && c.filter.options.SavedPlan.isPlain() {
		return err
	}
	config, err := c.request.Value(wire.ApplyConfig, c.schema.Type)
	if err != nil {
		return err
	}
	resource := h.resource(planned, n)
	resource.Configured = h.Configured(config)
	o, err := c.reach(h.Subject(planned), &resource)
	if err != nil {
		return err
	}
	var token *tokenSecret
	request := c.request
	if prior.IsNull() {
		token = h.watchToken(c, planned)
	} else if request, err = c.withValues(map[wire.Field]cty.Value{wire.ApplyPriorState: prior, wire.ApplyPlannedState: repairs.WithCountersOf(prior, planned)}); err != nil {
		return err
	}
	u, writer := h.withRendering(c, o, c.update(o, resource, n), prior, planned, config)
	w, err := c.forwardWriting(o, request, func(ctx context.Context, r apiproxy.Request) (map[string]any, injection.Memory, error) {
		if r.Method == http.MethodPost {
			return create(ctx, o, resource, r)
		}
		writer.Patch = func(object map[string]any) (map[string]any, error) { return patched(object, r) }
		u.Writer = writer
		return u.Send(ctx, o)
	})
	if err == nil && token != nil {
		err = token.explain(c)
	}
	switch {
	case err != nil:
		return err
	case w.live != nil:
		resource.Memory, resource.MayBeUnapplied = w.memory, false
		known, wanted := cty.UnknownAsNull(planned), planned
		e := h.explain(resource, known, w.live)
		// Only the plan of a creation tells which attributes and blocks are left to the cluster. References get their live values.
		mayBeComputed := func(c *jsondiff.Change) bool { return c.Path[0].Field != "metadata" || h.Computed(c.Path.FieldNames()) }
		if !prior.IsNull() && slices.ContainsFunc(e.All.Changes, mayBeComputed) {
			if creation, err := h.planCreation(c, config); err == nil {
				wanted = creation
			}
		}
		return h.hide(c, note{Ignored: n.Ignored}, e, c.ignoreChanges(e), wanted, known, typed.WithoutCarried(c.schema, known, config), config)
	case c.errors() != "" && !prior.IsNull():
		// The provider returns the planned values, and Terraform would take them for applied.
		c.response = c.response.With(wire.ApplyNewState, c.request.Get(wire.ApplyPriorState))
	}
	n.planNote = planNote{}
	return c.keepNote(n)
}

// create passes the provider's write on as it is, and remembers what admission made of it.
func create(ctx context.Context, o *object, resource injection.Resource, r apiproxy.Request) (map[string]any, injection.Memory, error) {
	sent, unreadable := r.Object()
	result, err := o.proxy.Send(ctx, r)
	if err != nil && unreadable == nil {
		result, err = o.createUnrecorded(ctx, r.Query, sent, err)
	}
	if err != nil || unreadable != nil {
		return result, injection.Memory{}, err
	}
	memory, err := update.Remember(resource, sent, result, nil)
	return result, memory, err
}

// patched returns what the provider's write makes of an object.
func patched(object map[string]any, r apiproxy.Request) (map[string]any, error) {
	if r.Method == http.MethodPut {
		replacement, err := r.Object()
		if err != nil {
			return nil, err
		}
		// The provider has no attribute for these, and does not mean to remove them.
		for _, name := range []string{"finalizers", "ownerReferences"} {
			replacement = withMetadata(replacement, name, jsondiff.At(object, record.FieldPath("metadata", name)))
		}
		return replacement, nil
	}
	if r.ContentType != string(types.JSONPatchType) {
		return nil, fmt.Errorf("hooktrail cannot follow a write of type %s", r.ContentType)
	}
	result, err := jsondiff.Patched(object, r.Body, jsonpatch.NewApplyOptions())
	if err != nil {
		return nil, fmt.Errorf("the provider's patch does not fit the object, which may have changed since the plan: %w", err)
	}
	return result, nil
}
