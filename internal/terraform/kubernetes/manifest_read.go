package kubernetes

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/dryrun"
	"github.com/hooktrail/hooktrail/internal/injection"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/apitypes"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/manifest"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/typed"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
	"github.com/hooktrail/hooktrail/record"
)

// manifestHandler serves kubernetes_manifest. Its state has the object, and the manifest as last applied.
type manifestHandler struct{}

func (manifestHandler) resource(state cty.Value, n note) injection.Resource {
	r := injection.Resource{Manager: ownership.ApplyManager, Memory: n.Memory}
	for _, block := range typed.Blocks(state.GetAttr("field_manager")) {
		if name := typed.Text(block.GetAttr("name")); name != "" {
			r.Manager = name
		}
	}
	return r
}

// subject takes the object's name from the manifest if there is no object yet.
func (manifestHandler) subject(state cty.Value) record.Subject {
	subject := record.SubjectOf(manifest.Object(state.GetAttr("manifest")))
	if subject.Name == "" {
		subject = record.SubjectOf(manifest.Object(state.GetAttr("object")))
	}
	return subject
}

// explain takes the values that injections have replaced from a manifest, with the JSON types that the provider sends.
func (manifestHandler) explain(r injection.Resource, applied map[string]any, schema manifest.Schema, live map[string]any) injection.Explanation {
	r.Applied, r.Computed = apitypes.AsStored(apitypes.Retyped(applied, live)), schema.DeclaresScalar
	return r.Explain(live)
}

// hide returns an object as Terraform should see it, in the manifest's spelling. Known is
// the object as Terraform last saw or planned it, which has the API server's defaults.
// Only what the comparison would show as a difference is hidden, so that references get the live values of the rest.
func (manifestHandler) hide(e injection.Explanation, shown, known, written map[string]any, comparison manifest.Comparison) (map[string]any, []*jsondiff.Change) {
	applied := e.Resource.Applied
	bare, hidden := injection.Hide(e.All, shown, applied, known)
	// The record is itself an injection, as is what the control plane keeps in labels and annotations.
	for _, path := range append(dryrun.Bookkeeping(record.SubjectOf(shown)), dryrun.RecordPath) {
		if holder := path[:len(path)-1]; jsondiff.At(applied, path) == nil && jsondiff.At(bare, path) != nil {
			if bare = jsondiff.With(bare, path, nil); jsondiff.At(bare, holder) == nil && jsondiff.At(applied, holder) != nil {
				bare = jsondiff.With(bare, holder, map[string]any{})
			}
		}
	}
	visible := comparison.WithUncompared(comparison.AsWritten(bare, written), shown)
	inShown, inVisible := e.All.Sites(shown), e.All.Sites(visible)
	return visible, slices.DeleteFunc(hidden, func(c *jsondiff.Change) bool {
		// A key of a Secret's data may show under stringData.
		isStringData := record.IsSecretData(record.SubjectOf(shown), c.Path) && jsondiff.At(applied, c.Path) != nil
		return jsondiff.Equal(inVisible[c].Value, inShown[c].Value) && !isStringData
	})
}

// noteHidden keeps what an apply must find unchanged, and adds it to the summary.
func (manifestHandler) noteHidden(c *call, n note, e injection.Explanation, hidden []*jsondiff.Change) error {
	n.Memory, n.Hidden = e.Memory, e.PlacesOf(hidden)
	c.hid(e, hidden)
	return c.keepNote(n)
}

func (h manifestHandler) read(c *call) error {
	prior, err := c.request.Value(wire.ReadCurrentState, c.schema.Type)
	if err != nil || prior.IsNull() {
		return err
	}
	n := c.note()
	resource := h.resource(prior, n)
	o, err := c.reach(h.subject(prior), &resource)
	if o == nil {
		return ignoringNotServed(err)
	}
	schema, noSchema := c.schemaOf(o, prior)
	comparison := schema.Comparing(prior)
	s, release := c.sampleFor(o)
	defer release()
	if s.isTaken() && noSchema == nil {
		if err := h.readUnchanged(c, o, resource, prior, s, comparison); err != nil || c.answered {
			return err
		}
	}
	live, err := c.forwardWatching(o, c.request)
	if err != nil || live == nil || c.errors() != "" {
		return err
	}
	state, err := c.state()
	if err = cmp.Or(err, noSchema); err != nil || state.IsNull() {
		return err
	}
	if !s.isTaken() {
		s.take(c, state)
	}
	c.leaveRefresh(o, refresh{live: live})
	e := h.explain(resource, comparison.Manifest, schema, live)
	c.warnOfRecord(e)
	shown, known := manifest.Object(state.GetAttr("object")), manifest.Object(prior.GetAttr("object"))
	visible, hidden := h.hide(e, shown, known, comparison.Manifest, comparison)
	if err = h.noteHidden(c, c.refreshed(n, o), e, hidden); err != nil {
		return err
	}
	switch {
	case jsondiff.Equal(visible, shown):
	case jsondiff.Equal(visible, known):
		err = c.setState(typed.With(state, "object", prior.GetAttr("object")))
	default:
		err = c.setState(typed.With(state, "object", schema.Value(visible, state.GetAttr("object"))))
	}
	if err != nil {
		return err
	}
	return (&target{c, o, resource, live}).warnOfDriftSince(e, prior, func(state cty.Value) map[string]any {
		return apitypes.AsStored(manifest.Object(state.GetAttr("object")))
	})
}
