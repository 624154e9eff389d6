package resources

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/provider/internal/manifest"
	"github.com/hooktrail/hooktrail/provider/internal/typed"
	"github.com/hooktrail/hooktrail/provider/internal/wire"
	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/record/overlay"
	"github.com/hooktrail/hooktrail/record/ownership"
)

// send applies the planned object, marked for the recorder, together with the
// hidden additions that the apply would otherwise remove.
func (h manifestHandler) send(c *call, request wire.Message, prior, planned cty.Value) error {
	var v view
	if !prior.IsNull() {
		state, err := c.refresh(c.typeName, c.schema, prior, nil)
		if err != nil {
			c.refuse(request, err)
			return nil
		}
		if !state.IsNull() {
			v = h.viewOf(c, state, prior.GetAttr("object"))
		}
	}
	// The provider fills what is unknown in the plan from the manifest.
	written := manifest.Object(planned.GetAttr("manifest"))
	target, _ := manifest.Merge(written, manifest.Object(planned.GetAttr("object"))).(map[string]any)
	atRisk := h.additionsAtRisk(c, v, target, planned)
	keep := func(change record.Finding) bool {
		return atRisk[change.ID()] || change.Op != record.Added && change.By == record.Controller
	}
	return c.applyKeeping(v.Hidden, keep, func(keep overlay.Keep) (wire.Message, error) {
		object := planned.GetAttr("object")
		if slices.ContainsFunc(v.Hidden, keep) {
			object = manifest.Value(v.Redo(manifest.AsStored(target), keep), object)
		}
		return request.WithValue(wire.ApplyPlannedState, typed.With(planned, "object", manifest.WithMark(object, record.MarkRelay)), c.schema.Type)
	})
}

// additionsAtRisk returns the IDs of the hidden additions that lie in what Terraform
// owns or is about to own, such as an atomic list. Server-side apply keeps all others
// by itself, and sending them would take them from their owners.
func (manifestHandler) additionsAtRisk(c *call, v view, target map[string]any, planned cty.Value) map[string]bool {
	additions := slices.DeleteFunc(slices.Clone(v.Hidden), func(h record.Finding) bool { return h.Op != record.Added })
	if len(additions) == 0 {
		return nil
	}
	manager := managerOf(planned)
	whole, err := c.wholeObject(record.SubjectOf(v.live))
	claim := ownership.ClaimOf(slices.DeleteFunc(ownership.Managers(whole), func(m ownership.Manager) bool {
		return m.Name != manager || !m.Applied
	})...)

	inWhole, inVisible, inTarget := record.NewLocator(whole), record.NewLocator(v.Visible), record.NewLocator(target)
	atRisk := map[string]bool{}
	for _, h := range additions {
		parent := h.Path[:len(h.Path)-1]
		_, had := inVisible.Locate(parent)
		_, has := inTarget.Locate(parent)
		newlySet := had == nil && has != nil && !slices.Contains(parent.FieldNames(), "metadata")
		location, _ := inWhole.Locate(h.Path)
		owned := len(location) == len(h.Path) && claim.At(whole, location).Any()
		// Where ownership cannot be read, only controllers' metadata is known to be safe.
		atRisk[h.ID()] = newlySet || owned || err != nil && (h.By == record.Webhook || h.Path[0].Field != "metadata")
	}
	return atRisk
}

func managerOf(state cty.Value) string {
	for _, block := range typed.Blocks(state.GetAttr("field_manager")) {
		if name := typed.Text(block.GetAttr("name")); name != "" {
			return name
		}
	}
	return sharedManager
}
