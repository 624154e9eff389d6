package resources

import (
	"slices"

	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/record/ownership"
)

// isWebhookConfiguration reports whether the kind is one that no webhook sees,
// and that therefore has no record.
func (h typedHandler) isWebhookConfiguration() bool {
	return h.Kind.Kind == "MutatingWebhookConfiguration" || h.Kind.Kind == "ValidatingWebhookConfiguration"
}

// injectedBundles describes the CA bundles that live has and intent has not. Only
// field managers tell who set them, so what kubectl, Helm or Terraform set is left out.
func (c *call) injectedBundles(subject record.Subject, live, intent map[string]any) []record.Entry {
	webhooks, _ := live["webhooks"].([]any)
	inLive, inIntent := record.NewLocator(live), record.NewLocator(intent)
	var entries []record.Entry
	for _, step := range record.Steps(webhooks) {
		path := slices.Concat(record.Path{{Field: "webhooks"}, step}, record.FieldPath("clientConfig", "caBundle"))
		_, bundle := inLive.Locate(path)
		if _, configured := inIntent.Locate(path); bundle != nil && configured == nil {
			entries = append(entries, record.Entry{
				Path: path, Op: record.Added, By: record.Controller, Evidence: record.Inferred, Digest: record.Sum(bundle),
			})
		}
	}
	if len(entries) == 0 {
		return nil
	}
	whole, err := c.wholeObject(subject)
	if err != nil {
		return nil
	}
	return slices.DeleteFunc(entries, func(e record.Entry) bool {
		location, _ := record.NewLocator(whole).Locate(e.Path)
		return slices.ContainsFunc(ownership.Managers(whole), func(m ownership.Manager) bool {
			isNoController := ownership.IsHandTool(m.Name) || m.Name == typedManager || m.Name == sharedManager
			return isNoController && ownership.ClaimOf(m).At(whole, location).Any()
		})
	})
}
