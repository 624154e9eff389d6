package resources

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/apitypes"
	"github.com/hooktrail/hooktrail/internal/delta"
	"github.com/hooktrail/hooktrail/internal/fieldmanager"
	"github.com/hooktrail/hooktrail/provider/internal/manifest"
	"github.com/hooktrail/hooktrail/provider/internal/reconcile"
	"github.com/hooktrail/hooktrail/provider/internal/typed"
	"github.com/hooktrail/hooktrail/provider/internal/wire"
	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/record/overlay"
)

// manifestHandler serves kubernetes_manifest. Its state has the object, and the manifest as last applied.
type manifestHandler struct{}

func (manifestHandler) resource(state cty.Value, n note) reconcile.Resource {
	r := reconcile.Resource{Style: reconcile.Manifest, Manager: fieldmanager.Apply, Memory: n.Memory}
	for _, block := range typed.Blocks(state.GetAttr("field_manager")) {
		if name := typed.Text(block.GetAttr("name")); name != "" {
			r.Manager = name
		}
	}
	objectType := state.GetAttr("object").Type()
	r.Computed = func(fieldNames []string) bool { return manifest.DeclaresScalar(objectType, fieldNames) }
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
// What lies in the computed paths stays, so that outputs keep their live values.
func (manifestHandler) hide(entries []record.Entry, shown, written, known map[string]any, computed []record.Path) (map[string]any, []record.Finding) {
	entries = slices.DeleteFunc(slices.Clone(entries), func(e record.Entry) bool {
		return slices.ContainsFunc(computed, func(p record.Path) bool { return delta.HasPrefix(e.Path, p) })
	})
	stored := apitypes.AsStored(written)
	if record.Text(stored) == "" {
		shown = reconcile.WithoutRecord(shown, delta.At(stored, record.FieldPath("metadata", "annotations")) != nil)
	}
	lifted := reconcile.Hide(entries, shown, overlay.Options{Intent: stored, References: []map[string]any{stored, known}})
	if written == nil {
		return lifted.Visible, lifted.Hidden
	}
	return manifest.AsWritten(lifted.Visible, written), lifted.Hidden
}

// computedContent leaves metadata out of the computed paths. The provider would send others' keys back.
func computedContent(state cty.Value) []record.Path {
	return slices.DeleteFunc(manifest.ComputedPaths(state), func(p record.Path) bool { return p[0].Field == "metadata" })
}

func (h manifestHandler) read(c *call) error {
	prior, err := c.request.Value(wire.ReadCurrentState, c.schema.Type)
	if err != nil || prior.IsNull() {
		return err
	}
	n := c.note()
	resource := h.resource(prior, n)
	resource.Applied = manifest.Object(prior.GetAttr("manifest"))
	o, err := c.reach(h.subject(prior), &resource)
	if o == nil {
		return ignoringNotServed(err)
	}
	s, release := c.sampleFor(o)
	defer release()
	if s.isTaken() {
		if err := h.readUnchanged(c, o, resource, prior, s); err != nil || c.answered {
			return err
		}
	}
	live, err := c.forwardWatching(o, c.request)
	if err != nil || live == nil || c.errors() != "" {
		return err
	}
	state, err := c.state()
	if err != nil || state.IsNull() {
		return err
	}
	if !s.isTaken() {
		s.take(c, state)
	}
	c.leaveRefresh(o, refresh{live: live})
	evidence := c.evidence(resource, live)
	n.Memory = evidence.Memory
	if err = c.keepNote(c.refreshed(n, o)); err != nil {
		return err
	}

	shown, known := manifest.Object(state.GetAttr("object")), manifest.Object(prior.GetAttr("object"))
	visible, hidden := h.hide(evidence.Entries, shown, resource.Applied, known, computedContent(state))
	c.hid(record.SubjectOf(live), hidden, evidence.BasisOf)
	switch {
	case delta.Equal(visible, shown):
		return nil
	case delta.Equal(visible, known):
		return c.setState(typed.With(state, "object", prior.GetAttr("object")))
	}
	return c.setState(typed.With(state, "object", manifest.Value(visible, state.GetAttr("object"))))
}
