package kubernetes

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hooktrail/hooktrail/internal/injection"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
	"github.com/hooktrail/hooktrail/record"
)

// lastRefresh lets a typed resource's refresh be repeated without the provider. State shows an object through the
// provider's code, so the two cannot be compared; but the same inputs give the same state again.
type lastRefresh struct {
	// Digest covers the object's version, its injections, the provider with its settings, ignore_changes, and the state that came of them.
	Digest string `json:"digest"`
}

// refreshDigest returns "" if a refresh cannot be repeated.
func (c *call) refreshDigest(e injection.Explanation, state, identity []byte) string {
	object, fingerprint := unstructured.Unstructured{Object: e.Live}, c.provider.Fingerprint()
	// The read of a ServiceAccount also looks at the server's version and at Secrets.
	if fingerprint == "" || object.GetResourceVersion() == "" || object.GetKind() == "ServiceAccount" {
		return ""
	}
	var ignoreChanges []string
	for _, path := range c.ignoreChanges(e) {
		ignoreChanges = append(ignoreChanges, fmt.Sprintf("%#v", path))
	}
	slices.Sort(ignoreChanges)
	return record.ExactSum([]any{
		object.GetAPIVersion(), string(object.GetUID()), object.GetResourceVersion(), e.Bare, len(e.Unresolved), fingerprint,
		strings.Join(ignoreChanges, " "), string(state), identity != nil,
	})
}

// noteRefresh adds a [lastRefresh] to the note in the response.
func (c *call) noteRefresh(e injection.Explanation) error {
	n := noteIn(c.response.Get(wire.ReadNewPrivate))
	n.LastRefresh = nil
	digest := c.refreshDigest(e, c.response.Get(wire.ReadNewState), c.response.Get(wire.ReadNewIdentity))
	if digest != "" && c.response.Diagnostics(wire.ReadDiagnostics) == "" {
		n.LastRefresh = &lastRefresh{Digest: digest}
	}
	return c.keepNote(n)
}

// readUnchanged answers a refresh with the prior state if nothing has changed since the one that returned it.
// Otherwise it leaves the call unanswered.
func (h typedHandler) readUnchanged(c *call, o *object, r injection.Resource, prior cty.Value) error {
	n := c.note()
	if n.LastRefresh == nil {
		return nil
	}
	live, err := o.getOnce(c.ctx)
	if err != nil {
		return nil //nolint:nilerr // The provider says what is wrong, or that the object is gone.
	}
	e := h.explain(r, prior, live)
	if digest := c.refreshDigest(e, c.request.Get(wire.ReadCurrentState), c.request.Get(wire.ReadIdentity)); digest == "" || digest != n.LastRefresh.Digest {
		return nil
	}
	c.keepPriorState()
	c.leaveRefresh(o, refresh{live, func() map[string]any { return h.Object(prior) }})
	c.warnOfRecord(e)
	wasHidden := make(map[string]bool, len(n.Hidden))
	for _, place := range n.Hidden {
		wasHidden[place.Path.String()] = true
	}
	c.hid(e, slices.DeleteFunc(slices.Clone(e.All.Changes), func(change *jsondiff.Change) bool { return !wasHidden[change.Path.String()] }))
	n.Memory = e.Memory
	return c.keepNote(c.refreshed(n, o))
}
