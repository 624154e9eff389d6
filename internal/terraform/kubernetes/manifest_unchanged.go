package kubernetes

import (
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/injection"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/manifest"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
	"github.com/hooktrail/hooktrail/record"
)

// sample is the provider's own reading of one manifest of a kind. It shows that the provider
// can read the kind with its present settings, and by which schema.
type sample struct {
	// taking is held while the provider reads the first, so that the others wait for it.
	taking      sync.Mutex
	object      cty.Value
	hasIdentity bool
}

// sampleFor returns the sample of an object's kind on its API proxy. If that is not taken yet, the caller has it alone until release.
func (c *call) sampleFor(o *object) (_ *sample, release func()) {
	if c.filter.options.FullRefresh {
		return &sample{}, func() {}
	}
	stored, _ := c.filter.samples.LoadOrStore(o.kindKey(), &sample{})
	s, _ := stored.(*sample)
	if s.taking.Lock(); !s.isTaken() {
		return s, s.taking.Unlock
	}
	s.taking.Unlock()
	return s, func() {}
}

func (s *sample) isTaken() bool { return s.object.Type() != cty.NilType }

// take keeps the state that the provider has returned.
func (s *sample) take(c *call, state cty.Value) {
	s.object, s.hasIdentity = state.GetAttr("object"), c.response.Get(wire.ReadNewIdentity) != nil
}

// readUnchanged answers a refresh with the prior state if that holds the live object, less what is explained. The
// provider reads five manifests a second, and the API proxy has no such limit. In any doubt it leaves the call unanswered.
func (h manifestHandler) readUnchanged(c *call, o *object, r injection.Resource, prior cty.Value, s *sample, comparison manifest.Comparison) error {
	object := prior.GetAttr("object")
	if object.IsNull() || s.hasIdentity && c.request.Get(wire.ReadIdentity) == nil || !manifest.HasSchemaOf(object, s.object) {
		return nil
	}
	live, err := o.getOnce(c.ctx)
	if err != nil || r.Memory.IsRecreated(live) {
		return nil //nolint:nilerr // The provider says what is wrong, or that the object is gone.
	}
	e := h.explain(r, comparison.Manifest, comparison.Schema, live)
	visible, hidden := h.hide(e, manifest.Reported(live), manifest.Object(object), comparison.Manifest, comparison)
	hasFixedType := func(path record.Path) bool {
		at := e.Schema.At(path)
		return at.Go.Type != nil || at.IsIntOrString()
	}
	if !manifest.Holds(object, visible, hasFixedType) {
		return nil
	}
	c.keepPriorState()
	c.leaveRefresh(o, refresh{live: live})
	c.warnOfRecord(e)
	return h.noteHidden(c, c.refreshed(c.note(), o), e, hidden)
}
