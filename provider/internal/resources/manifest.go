package resources

import (
	"reflect"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/provider/internal/manifest"
	"github.com/hooktrail/hooktrail/provider/internal/typed"
	"github.com/hooktrail/hooktrail/provider/internal/wire"
	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/record/overlay"
)

// manifestHandler serves kubernetes_manifest. It needs no note: the state's
// manifest attribute is the configuration as last applied.
type manifestHandler struct{}

// view is a live object as Terraform should see it.
type view struct {
	overlay.Overlay
	live map[string]any
}

// viewOf filters a state's object by the manifest that was applied. Known is the
// object as Terraform last saw or planned it, which has the API server's defaults.
func (manifestHandler) viewOf(c *call, state, known cty.Value) view {
	written := manifest.Object(state.GetAttr("manifest"))
	stored := manifest.AsStored(written)
	v := view{live: manifest.Object(state.GetAttr("object"))}
	entries := slices.Concat(c.entriesOf(record.Text(v.live), record.SubjectOf(v.live)), manifest.ServerEntries(v.live))
	computed := computedPaths(state)
	entries = slices.DeleteFunc(entries, func(e record.Entry) bool {
		return slices.ContainsFunc(computed, func(p record.Path) bool { return len(p) <= len(e.Path) && slices.Equal(p, e.Path[:len(p)]) })
	})
	entries = c.withoutOvertaken(entries, record.SubjectOf(v.live), managerOf(state))
	// The record is itself an injection.
	if text := record.Text(v.live); text != "" {
		entries = append(entries, record.Entry{Path: recordPath, Op: record.Added, Digest: record.Sum(text)})
	}
	findings := check(entries, v.live, nil)
	for i, f := range findings {
		if f.Op == record.Added && f.State == record.Differs && f.Digest == record.Sum(nil) && !f.Path.Last().IsElement() {
			findings[i].State = record.Unseen // The provider shows an object such as emptyDir: {} as it shows none.
		}
	}
	v.Overlay = overlay.Undo(v.live, findings, overlay.Options{
		Intent: stored, References: []map[string]any{stored, manifest.Object(known)},
	})
	v.Hidden = slices.DeleteFunc(v.Hidden, func(h record.Finding) bool { return slices.Equal(h.Path, recordPath) })
	if written != nil {
		v.Visible = manifest.AsWritten(v.Visible, written)
	}
	return v
}

var recordPath = record.FieldPath("metadata", "annotations", record.Annotation)

// computedPaths returns the fields that computed_fields leaves to the cluster, so
// that outputs keep their live values. Paths with an index are not among them,
// since hiding shifts positions; nor is metadata, which holds the record.
func computedPaths(state cty.Value) []record.Path {
	fields := state.GetAttr("computed_fields")
	if fields.IsNull() || !fields.IsKnown() {
		return nil
	}
	var paths []record.Path
	for _, field := range fields.AsValueSlice() {
		traversal, _ := hclsyntax.ParseTraversalAbs([]byte(typed.Text(field)), "", hcl.InitialPos)
		var path record.Path
		for _, step := range traversal {
			switch s := step.(type) {
			case hcl.TraverseRoot:
				path = append(path, record.Step{Field: s.Name})
			case hcl.TraverseAttr:
				path = append(path, record.Step{Field: s.Name})
			case hcl.TraverseIndex:
				if s.Key.Type() == cty.String {
					path = append(path, record.Step{Field: s.Key.AsString()})
				}
			}
		}
		if len(path) > 0 && len(path) == len(traversal) && path[0].Field != "metadata" {
			paths = append(paths, path)
		}
	}
	return paths
}

func (h manifestHandler) read(c *call, request wire.Message) error {
	state, err := c.forwardForState(request)
	if err != nil || state.IsNull() || state.GetAttr("object").IsNull() {
		return err
	}
	prior, err := request.Value(wire.ReadCurrentState, c.schema.Type)
	if err != nil {
		return err
	}
	known := prior.GetAttr("object")
	v := h.viewOf(c, state, known)
	c.tally.add(record.SubjectOf(v.live), v.Hidden)
	switch {
	case reflect.DeepEqual(v.Visible, v.live):
		return nil
	case reflect.DeepEqual(v.Visible, manifest.Object(known)):
		return c.setState(typed.With(state, "object", known))
	}
	return c.setState(typed.With(state, "object", manifest.Value(v.Visible, state.GetAttr("object"))))
}

// plan drops a difference that lies only in how the two objects spell what is not set.
func (manifestHandler) plan(c *call, request wire.Message) error {
	if changed, err := c.forwardPlan(request); !changed {
		return err
	}
	planned, err := c.state()
	if err != nil {
		return err
	}
	prior, err := request.Value(wire.PlanPriorState, c.schema.Type)
	if err != nil || prior.IsNull() || planned.IsNull() {
		return err
	}
	known := prior.GetAttr("object")
	if typed.With(planned, "object", known).RawEquals(prior) && manifest.Settled(planned.GetAttr("object"), known) {
		return c.setState(prior)
	}
	return nil
}

func (h manifestHandler) apply(c *call, request wire.Message) error {
	var prior, planned cty.Value
	err := c.values(request, map[wire.Field]*cty.Value{wire.ApplyPriorState: &prior, wire.ApplyPlannedState: &planned})
	if err != nil || planned.IsNull() {
		return err
	}
	if err = h.send(c, request, prior, planned); err != nil || c.refused {
		return err
	}
	result, err := c.state()
	if err != nil || result.IsNull() {
		return err
	}
	v := h.viewOf(c, result, planned.GetAttr("object"))
	c.tally.add(record.SubjectOf(v.live), v.Hidden)
	object, contradictions := manifest.Conform(planned.GetAttr("object"), manifest.Value(v.Visible, result.GetAttr("object")))
	if len(contradictions) > 0 {
		fields := make([]string, len(contradictions))
		for i, path := range contradictions {
			fields[i] = path.String()
		}
		c.warn(record.SubjectOf(v.live).String()+" differs from the plan",
			"The cluster has other values than were applied, and no record explains them. "+
				"The next refresh reads them, and a plan shows those that the configuration sets:\n\n  "+strings.Join(fields, "\n  "))
	}
	return c.setState(typed.With(result, "object", object))
}
