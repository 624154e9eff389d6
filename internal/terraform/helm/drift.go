package helm

import (
	"context"
	"slices"

	"github.com/hooktrail/hooktrail/internal/controllers"
	"github.com/hooktrail/hooktrail/internal/dryrun"
	"github.com/hooktrail/hooktrail/internal/injection"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/record"
)

// comparison is a live object beside the one that its release declares.
type comparison struct {
	injection.Explanation
	// declared is the content of the desired object.
	declared map[string]any
	// edits leads from the object as it should be to the object as it is. Neither has the injections that a record explains.
	edits jsondiff.Delta
	// tolerated are the changes by applications and known controllers.
	tolerated []*jsondiff.Change
	// managersAt takes the location of a change.
	managersAt func(record.Location) []ownership.Manager
}

var (
	replicasPath = record.FieldPath("spec", "replicas")
	// kubectlsNotes are the annotations that `kubectl rollout restart` and `kubectl apply` leave. They are no edits.
	kubectlsNotes = []string{"kubectl.kubernetes.io/restartedAt", "kubectl.kubernetes.io/last-applied-configuration"}
)

// compare finds the edits by their owners. The API server notes those before admission runs, so Helm
// still owns a field that a webhook has changed or removed, and nobody owns one that a webhook has added.
//
//  1. A declared field that Helm no longer owns is an edit, unless a known controller has set it.
//  2. An addition is an edit as far as a hand tool owns it. Filling a declared empty string counts as an addition.
//  3. Whoever scales to zero, or up from there, leaves no owner. That is an edit, unless an autoscaler targets the object.
//
// The order of a keyed list has no owner, so a change to it alone is not seen.
func (o *object) compare(ctx context.Context, isAutoscaled func() bool) comparison {
	c := comparison{declared: dryrun.Content(o.desired)}
	c.Explanation = injection.Resource{Applied: c.declared, Cluster: o.release.cluster.Lookups(ctx, o.ref)}.Explain(o.live)
	managers := slices.DeleteFunc(ownership.Managers(o.live), func(m ownership.Manager) bool { return m.Subresource == "status" })
	isPerson := func(m ownership.Manager) bool { return ownership.IsHandTool(m.Name) && !o.release.isHelm(m) }
	helm, people := ownership.Split(c.Schema, managers, o.release.isHelm).In(c.Bare), ownership.Split(c.Schema, managers, isPerson).In(c.Bare)
	c.managersAt = ownership.ByManager(c.Schema, slices.DeleteFunc(slices.Clone(managers), o.release.isHelm), c.Bare)

	intended := jsondiff.Diff(c.Schema, c.declared, c.Bare).Edit(c.Bare, c.declared, func(change *jsondiff.Change, at jsondiff.Site) any {
		owners := c.managersAt(change.Location)
		switch {
		case change.Op == record.Reordered || slices.Contains(kubectlsNotes, change.Path.Last().Field):
			return at.Value
		case change.Op == record.Removed:
			if injection.IsStillOwned(change, helm.At(change.Location)) || c.Schema.Prunes(change.Path) {
				return at.Value
			}
			return change.Before
		case helm.At(change.Location).Ours.Whole():
			return at.Value
		}
		isAddition, byPerson := change.Op == record.Added || change.Before == "", slices.ContainsFunc(owners, isPerson)
		isCount := slices.Equal(change.Path, replicasPath)
		switch {
		case isCount && (isAddition || !byPerson) && isAutoscaled(), !byPerson && isKnownController(owners, change.Path):
		case !isAddition, isCount && len(owners) == 0 && change.HasDefault:
			return change.Before
		case byPerson:
			if rest := withoutOwned(people.At(change.Location), change.After, change.Path.Last().IsElement()); rest != nil {
				return rest
			}
			return change.Before
		}
		if len(owners) > 0 {
			c.tolerated = append(c.tolerated, change)
		}
		return at.Value
	})
	c.edits = jsondiff.Diff(c.Schema, intended, c.Bare)
	return c
}

func isKnownController(owners []ownership.Manager, path record.Path) bool {
	return slices.ContainsFunc(controllers.ForReleases(), func(rule controllers.Rule) bool {
		return slices.ContainsFunc(ownership.Names(owners), rule.Names) && rule.CoversPath(path)
	})
}

// withoutOwned returns a value without what our managers own in it, or nil if nothing is left.
//
//	value    {name: proxy, image: edited, env: [{name: A}]}   they own the image, and the element A
//	result   {name: proxy}
func withoutOwned(at ownership.Owners, value any, isElement bool) any {
	if !at.Ours.Any() {
		return value
	}
	if at.Ours.Whole() || isElement && at.Ours.OwnsItself() {
		return nil
	}
	if list, isList := value.([]any); isList {
		var rest []any
		for i, owners := range at.Elements(list) {
			if element := withoutOwned(owners, list[i], true); element != nil {
				rest = append(rest, element)
			}
		}
		if len(rest) == 0 {
			return nil
		}
		return rest
	}
	fields, _ := value.(map[string]any)
	rest := map[string]any{}
	for name, child := range fields {
		if kept := withoutOwned(at.Field(name, child), child, false); kept != nil {
			rest[name] = kept
		}
	}
	if len(rest) == 0 {
		return nil
	}
	return rest
}
