package kubernetes

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/apitypes"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/manifest"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/typed"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/update"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/record/overlay"
)

// manifestHandler serves kubernetes_manifest. Its state has the object, and the manifest as last applied.
type manifestHandler struct{}

func (manifestHandler) resource(state cty.Value, n note) update.Resource {
	r := update.Resource{Style: update.Manifest, Manager: ownership.ApplyManager, Memory: n.Memory}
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

// hide returns an object as Terraform should see it, in the manifest's spelling. Known is
// the object as Terraform last saw or planned it, which has the API server's defaults.
// Only what the comparison would show as a difference is hidden, so that references get the live values of the rest.
func (manifestHandler) hide(entries []record.Entry, shown, written, known map[string]any, comparison manifest.Comparison) (map[string]any, []record.Finding) {
	stored := apitypes.AsStored(written)
	if record.Text(stored) == "" {
		shown = update.WithoutRecord(shown, jsondiff.At(stored, record.FieldPath("metadata", "annotations")) != nil)
	}
	lifted := update.Hide(entries, shown, overlay.Options{Intent: stored, References: []map[string]any{stored, known}})
	visible := comparison.WithUncompared(manifest.AsWritten(lifted.Visible, written), shown)
	inShown, inLifted, inVisible := record.NewLocator(shown), record.NewLocator(lifted.Visible), record.NewLocator(visible)
	return visible, slices.DeleteFunc(lifted.Hidden, func(f record.Finding) bool {
		_, live := inShown.Locate(f.Path)
		_, hidden := inLifted.Locate(f.Path)
		_, seen := inVisible.Locate(f.Path)
		// A key of a Secret's data may show under stringData.
		return jsondiff.Equal(seen, live) && !jsondiff.Equal(hidden, live) && !record.IsSecretData(record.SubjectOf(shown), f.Path)
	})
}

// noteHidden keeps what an apply must find unchanged, and adds it to the summary.
func (manifestHandler) noteHidden(c *call, n note, evidence update.Evidence, live map[string]any, hidden []record.Finding) error {
	entries := make([]record.Entry, len(hidden))
	for i, f := range hidden {
		entries[i] = f.Entry
	}
	n.Memory, n.Hides = evidence.Memory, len(hidden) > 0
	n.setEntries(record.SubjectOf(live), entries)
	c.hid(record.SubjectOf(live), hidden, evidence.BasisOf)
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
	resource.Applied, resource.Computed = comparison.Manifest, schema.DeclaresScalar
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
	evidence := c.evidence(resource, live)
	shown, known := manifest.Object(state.GetAttr("object")), manifest.Object(prior.GetAttr("object"))
	visible, hidden := h.hide(evidence.Entries, shown, resource.Applied, known, comparison)
	if err = h.noteHidden(c, c.refreshed(n, o), evidence, live, hidden); err != nil {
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
	return (&target{c, o, resource, live}).warnOfDriftSince(prior, func(state cty.Value) map[string]any {
		return apitypes.AsStored(manifest.Object(state.GetAttr("object")))
	})
}
