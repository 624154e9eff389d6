package update

import (
	"slices"

	"github.com/hooktrail/hooktrail/internal/dryrun"
	"github.com/hooktrail/hooktrail/internal/injection"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/apitypes"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/record"
)

// ApplyWriter writes as kubernetes_manifest and the partial resources do, by server-side apply.
type ApplyWriter struct {
	// Body is what the provider would apply, and Force whether it overrules other managers.
	Body  map[string]any
	Force bool
	// Compares reports whether the plan shows the removal of an addition at the path. Nil means nowhere.
	Compares func(addition record.Path) bool
}

// Intent is Terraform's own part of the body, merged into the object without its injections.
func (w ApplyWriter) Intent(e injection.Explanation) (Intent, error) {
	body := w.ownBody(e)
	object := dryrun.Content(dryrun.InPlaceOf(e.Live, asObject(merged(e.Owners(), e.Bare, body))))
	sent := dryrun.Content(dryrun.InPlaceOf(e.Live, body))
	return Intent{Object: w.withoutRemoved(e, sent, object), Sent: sent}, nil
}

func (w ApplyWriter) ownBody(e injection.Explanation) map[string]any {
	return asObject(ownPart(e.Owners(), apitypes.Canonical(w.Body), apitypes.Canonical(e.Resource.Configured), e.Bare))
}

// withoutRemoved takes out of the merged object what the plan shows as removed, and what an apply alone would leave.
func (w ApplyWriter) withoutRemoved(e injection.Explanation, sent, object map[string]any) map[string]any {
	unsent, owners := jsondiff.Diff(e.Schema, sent, object), e.Senders().In(object)
	applied, managers := unsent.Sites(apitypes.AsStored(e.Resource.Applied)), ownership.Managers(e.Live)
	wasInjected := map[string]bool{}
	for _, c := range e.Remembered.Changes {
		wasInjected[c.ID] = c.Op == record.Added
	}
	goes := func(c *jsondiff.Change) bool {
		at := owners.At(c.Location)
		if applied[c].Value == nil {
			// This is the work of a webhook that has changed or gone, or an injection that somebody has edited.
			return w.Compares != nil && w.Compares(c.Path) && !e.Resource.IsDefault(e.Live, c) && (at.IsUnowned() || wasInjected[c.ID])
		}
		// The configuration has dropped it. A key of stringData stays in data, where it has no owner.
		if record.IsSecretData(record.SubjectOf(e.Live), c.Path) {
			return !at.Others.Listed()
		}
		// Whoever puts back an element or edits a list becomes its owner. What another applier
		// or a controller owns stays, since to drop a value is how it is handed over.
		_, isScalar := record.ScalarText(c.After)
		return w.Force && !isScalar && at.Others.Listed() && !slices.ContainsFunc(managers, func(m ownership.Manager) bool {
			isPerson := !m.Applied && ownership.IsHandTool(m.Name)
			return !isPerson && !e.Resource.IsOwn(m) && ownership.ClaimOf(m).At(object, c.Location).Listed()
		})
	}
	return unsent.Edit(object, sent, func(c *jsondiff.Change, at jsondiff.Site) any {
		if c.Op == record.Added && goes(c) {
			return nil
		}
		return at.Value
	})
}

// Merged returns what applying a body would make of the live object before admission.
func Merged(e injection.Explanation, body map[string]any) map[string]any {
	return dryrun.InPlaceOf(e.Live, asObject(merged(e.Owners(), e.Live, body)))
}
