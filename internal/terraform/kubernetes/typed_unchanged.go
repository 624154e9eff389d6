package kubernetes

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/update"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
	"github.com/hooktrail/hooktrail/record"
)

// lastRefresh lets a typed resource's refresh be repeated without the provider. State shows an object through the
// provider's code, so the two cannot be compared; but the same inputs give the same state again.
type lastRefresh struct {
	// Digest covers the object's version, the evidence, the provider with its settings, and the state that came of them.
	Digest string `json:"digest"`
	// Hidden has the position in the note's record of each entry that was hidden.
	Hidden []int `json:"hidden,omitempty"`
}

// refreshDigest returns "" if a refresh cannot be repeated.
func (c *call) refreshDigest(live map[string]any, n note, state, identity []byte) string {
	object, fingerprint := unstructured.Unstructured{Object: live}, c.provider.Fingerprint()
	// The read of a ServiceAccount also looks at the server's version and at Secrets.
	if fingerprint == "" || object.GetResourceVersion() == "" || object.GetKind() == "ServiceAccount" {
		return ""
	}
	return record.Sum([]any{
		object.GetAPIVersion(), string(object.GetUID()), object.GetResourceVersion(), n.Record, fingerprint, string(state), identity != nil,
	})
}

// noteRefresh adds a [lastRefresh] to the note in the response.
func (c *call) noteRefresh(live map[string]any, hidden []record.Finding) error {
	n := noteIn(c.response.Get(wire.ReadNewPrivate))
	n.LastRefresh = nil
	digest := c.refreshDigest(live, n, c.response.Get(wire.ReadNewState), c.response.Get(wire.ReadNewIdentity))
	if digest != "" && c.response.Diagnostics(wire.ReadDiagnostics) == "" {
		n.LastRefresh = &lastRefresh{Digest: digest}
		for i, e := range n.entries() {
			if slices.ContainsFunc(hidden, func(f record.Finding) bool { return f.State != record.Unseen && f.ID() == e.ID() }) {
				n.LastRefresh.Hidden = append(n.LastRefresh.Hidden, i)
			}
		}
	}
	return c.keepNote(n)
}

// readUnchanged answers a refresh with the prior state if nothing has changed since the one that returned it.
// Otherwise it leaves the call unanswered.
func (h typedHandler) readUnchanged(c *call, o *object, r update.Resource, prior cty.Value) error {
	n := c.note()
	if n.LastRefresh == nil {
		return nil
	}
	live, err := o.getOnce(c.ctx)
	if err != nil {
		return nil //nolint:nilerr // The provider says what is wrong, or that the object is gone.
	}
	evidence, subject := r.Evidence(live), record.SubjectOf(live)
	n.Memory = evidence.Memory
	n.setEntries(subject, evidence.Entries)
	if digest := c.refreshDigest(live, n, c.request.Get(wire.ReadCurrentState), c.request.Get(wire.ReadIdentity)); digest == "" || digest != n.LastRefresh.Digest {
		return nil
	}
	c.keepPriorState()
	c.leaveRefresh(o, refresh{live, func() map[string]any { return h.Object(prior) }})
	c.warnOfRecord(evidence, r, live)
	var hidden []record.Finding
	for i, e := range evidence.Entries {
		if slices.Contains(n.LastRefresh.Hidden, i) {
			hidden = append(hidden, record.Finding{Entry: e})
		}
	}
	if len(hidden) > 0 {
		c.hid(subject, hidden, evidence.BasisOf)
	}
	return c.keepNote(c.refreshed(n, o))
}
