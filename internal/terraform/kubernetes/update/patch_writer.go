package update

import (
	"context"
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/hooktrail/hooktrail/internal/dryrun"
	"github.com/hooktrail/hooktrail/internal/injection"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/record"
)

// PatchWriter writes as the typed resources do, by a patch or by replacing the object.
type PatchWriter struct {
	// Planned returns the provider's JSON for the planned state.
	Planned func() (map[string]any, error)
	// Patch makes the provider's change to an object. A plan has none yet, and goes by the planned JSON.
	Patch func(object map[string]any) (map[string]any, error)
}

var managedFieldsPath = record.FieldPath("metadata", "managedFields")

// Intent is the provider's patch, made to the object without its injections.
func (w PatchWriter) Intent(e injection.Explanation) (Intent, error) {
	object, err := w.patched(e)
	if err != nil {
		return Intent{}, err
	}
	// The provider sends a pod template again with any change to the spec, and would lose what it has no attribute for.
	if path := podTemplatePath(e); path != nil && e.Resource.Applied != nil {
		planned, err := w.Planned()
		if err != nil {
			return Intent{}, err
		}
		if jsondiff.Equal(jsondiff.At(e.Resource.Applied, path), jsondiff.At(dryrun.Content(planned), path)) {
			object = jsondiff.With(object, path, jsondiff.At(e.Bare, path))
		}
	}
	return withoutProviderDefaults(e, withOwnComputedValues(e, object)), nil
}

func (w PatchWriter) patched(e injection.Explanation) (map[string]any, error) {
	if w.Patch == nil {
		planned, err := w.Planned()
		if err != nil {
			return nil, err
		}
		return jsondiff.Diff(e.Schema, dryrun.Content(e.Resource.Applied), e.Bare).Apply(dryrun.Content(planned), nil), nil
	}
	// The patch was made for the state, which has the injections in computed attributes.
	inState := e.All.Sites(e.Resource.Applied)
	object, err := w.Patch(dryrun.InPlaceOf(e.Live, e.All.Apply(e.Bare, func(c *jsondiff.Change) bool { return c.Op == record.Added && inState[c].Value != nil })))
	if err != nil {
		return nil, err
	}
	return dryrun.Content(dryrun.InPlaceOf(e.Live, object)), nil
}

// podTemplatePath returns where an object has the template whose change replaces its pods, or nil.
func podTemplatePath(e injection.Explanation) record.Path {
	for _, path := range []record.Path{record.FieldPath("spec", "template"), record.FieldPath("spec", "jobTemplate", "spec", "template")} {
		if e.Schema.Go.At(path).Struct() == "PodTemplateSpec" && jsondiff.At(e.Bare, path) != nil {
			return path
		}
	}
	return nil
}

// withOwnComputedValues corrects the lists that have an edited injection. That is drift, so state has
// it, and the provider fills the computed attributes of each element from the one that stood in its position.
//
//	state    [{name: proxy, limits: small}, {name: app}]
//	object   [{name: app, limits: small}]  becomes  [{name: app}]
func withOwnComputedValues(e injection.Explanation, object map[string]any) map[string]any {
	if e.Resource.Computed == nil || !e.Resource.MayHaveInjections(e.Live) {
		return object
	}
	isShifted, owners := map[string]bool{}, e.Owners().In(e.Bare)
	for _, c := range jsondiff.Diff(e.Schema, object, e.Bare).Changes {
		// The evidence for an injection ends with its edit, but no client owns its key.
		if key := c.Path.Last().Key; c.Op == record.Added && key != "" && owners.At(c.Location).Field(key, "").IsUnowned() {
			isShifted[c.Path[:len(c.Path)-1].String()] = true
		}
	}
	if len(isShifted) == 0 {
		return object
	}
	return jsondiff.Diff(e.Schema, e.Resource.Configured, object).Edit(object, e.Bare, func(c *jsondiff.Change, at jsondiff.Site) any {
		if c.Op == record.Added && isWithin(c.Path, isShifted) && e.Resource.Computed(c.Path.FieldNames()) {
			return at.Beside
		}
		return at.Value
	})
}

// withoutProviderDefaults tells what the configuration sets in the place of an injection from what the
// provider puts into an unset attribute: false, a default of its own, or the value that it last read.
func withoutProviderDefaults(e injection.Explanation, object map[string]any) Intent {
	configured := e.All.Sites(e.Resource.Configured)
	without := func(selected func(c *jsondiff.Change, value any) bool) map[string]any {
		return dryrun.Content(e.All.Edit(object, object, func(c *jsondiff.Change, at jsondiff.Site) any {
			if c.Op == record.Added && configured[c].Value == nil && selected(c, at.Value) {
				return nil
			}
			return at.Value
		}))
	}
	// State will have the provider's own default, so the memory must know that as rewritten.
	isReadBack := func(c *jsondiff.Change, value any) bool {
		return c.Path.Last().IsElement() || e.Resource.Computed != nil && e.Resource.Computed(c.Path.FieldNames()) || jsondiff.Equal(value, c.After)
	}
	return Intent{Object: without(func(*jsondiff.Change, any) bool { return true }), Sent: without(isReadBack)}
}

// Write sends one request. If the configuration has taken over an injected field with the value that it
// has, the API server would not notice. So the request makes the resource its owner, and a later removal is a real one.
func (PatchWriter) Write(ctx context.Context, cluster Cluster, d Decision) (map[string]any, error) {
	e, object := d.Explanation, d.object()
	content := dryrun.Content(e.Live)
	inIntent, owners := e.All.Sites(d.Intent.Object), e.Owners().In(content)
	var takenOver []fieldpath.Path
	for _, c := range e.All.Changes {
		if value := inIntent[c].Value; c.Op == record.Added && value != nil && jsondiff.Covers(c.After, value) && owners.At(c.Location).IsUnowned() {
			takenOver = append(takenOver, ownership.FieldPath(e.Schema, content, c.Location))
		}
	}
	if len(takenOver) > 0 && slices.ContainsFunc(ownership.Managers(e.Live), e.Resource.IsOwn) {
		entries, err := ownership.Transfer(e.Live, ownership.Manager{Name: e.Resource.Manager}, takenOver)
		if err != nil {
			return nil, err
		}
		object = jsondiff.With(object, managedFieldsPath, entries)
	}
	return cluster.Update(ctx, e.Live, object)
}
