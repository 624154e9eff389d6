package kubernetes

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	"github.com/zclconf/go-cty/cty"
	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"k8s.io/apimachinery/pkg/types"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/terraform/apiproxy"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/typed"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/update"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
	"github.com/hooktrail/hooktrail/record"
)

func (h typedHandler) apply(c *call) error {
	n := c.note()
	prior, planned, err := c.statesToApply(n)
	if err != nil || planned.IsNull() {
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
	} else if request, err = c.withValues(map[wire.Field]cty.Value{wire.ApplyPriorState: prior, wire.ApplyPlannedState: withCountersOf(prior, planned)}); err != nil {
		return err
	}
	u := c.update(resource, n)
	u.Applied, u.Render = h.applied(prior), h.renderer(c, o, prior, planned, config)
	u.HiddenInPlan = slices.DeleteFunc(u.HiddenInPlan, func(e record.Entry) bool { return !h.Sees(e.Path.FieldNames()) })
	w, err := c.forwardWriting(o, request, func(ctx context.Context, r apiproxy.Request) (map[string]any, update.Memory, error) {
		if r.Method == http.MethodPost {
			return create(ctx, o, resource, r)
		}
		u.Patch = func(object map[string]any) (map[string]any, error) { return patched(object, r) }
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
		evidence, known, intent := c.evidence(resource, w.live), cty.UnknownAsNull(planned), planned
		// Only the plan of a creation tells which attributes and blocks are left to the cluster. References get their live values.
		if !prior.IsNull() && len(evidence.Entries) > 0 {
			if creation, err := h.planCreation(c, config); err == nil {
				intent = creation
			}
		}
		_, err = h.hide(c, note{}, evidence, record.SubjectOf(w.live), intent, known, typed.WithoutCarried(c.schema, known, config), config)
		return err
	case c.errors() != "" && !prior.IsNull():
		// The provider returns the planned values, and Terraform would take them for applied.
		c.response = c.response.With(wire.ApplyNewState, c.request.Get(wire.ApplyPriorState))
	}
	n.planNote = planNote{}
	return c.keepNote(n)
}

// create passes the provider's write on as it is, and remembers what admission made of it.
func create(ctx context.Context, o *object, resource update.Resource, r apiproxy.Request) (map[string]any, update.Memory, error) {
	sent, unreadable := r.Object()
	result, err := o.line.Send(ctx, r)
	if err != nil && unreadable == nil {
		result, err = o.createUnrecorded(ctx, r.Query, sent, err)
	}
	if err != nil || unreadable != nil {
		return result, update.Memory{}, err
	}
	memory, err := resource.Remember(sent, result)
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
	patch, err := jsonpatch.DecodePatch(r.Body)
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(object)
	if err == nil {
		text, err = patch.Apply(text)
	}
	if err != nil {
		return nil, fmt.Errorf("the provider's patch does not fit the object, which may have changed since the plan: %w", err)
	}
	var result map[string]any
	return result, kjson.Unmarshal(text, &result)
}
