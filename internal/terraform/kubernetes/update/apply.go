package update

import (
	"context"
	"slices"

	"github.com/hooktrail/hooktrail/internal/denial"
	"github.com/hooktrail/hooktrail/internal/dryrun"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/apitypes"
	"github.com/hooktrail/hooktrail/record"
)

// apply carries out a decision by server-side apply, unless the object has changed since live.
//
// An apply cannot remove a field that has no owner, so a webhook that looks first
// would still find its old sidecar. Such an injection is first claimed, by an apply
// that changes no value. If the second apply then fails, the resource owns an injection
// that the evidence still explains, and the next update treats it like any other.
func (d *draft) apply(ctx context.Context, cluster Cluster, live map[string]any, x decision) (map[string]any, error) {
	options := ApplyOptions{Force: d.Force}
	body := d.bodyFor(x, nil)
	options.Force = options.Force || d.onlyControllersContest(body, x)

	lingering := d.toShed(x)
	if len(lingering) > 0 && !d.NoDryRuns {
		// A webhook that overwrites needs no claim. A refusal may well be due to what lingers.
		answer, err := cluster.Apply(ctx, d.addressed(d.withStringData(body), nil), ApplyOptions{Force: options.Force, DryRun: true})
		if err != nil && !IsRefusal(err) {
			return nil, denial.WithoutValues(err)
		}
		lingering = slices.DeleteFunc(lingering, func(c *jsondiff.Change) bool {
			return err == nil && !jsondiff.Equal(jsondiff.At(answer, c.Path), c.After)
		})
	}
	if claimed := d.withNeighbours(lingering); len(claimed) > 0 {
		claimed = append(claimed, d.aloneInOurs()...)
		var err error
		if live, err = cluster.Apply(ctx, d.addressed(d.claimOf(claimed), live), ApplyOptions{}); err != nil {
			return nil, err
		}
		body = d.bodyFor(x, claimed)
	}
	return cluster.Apply(ctx, d.addressed(d.withStringData(body), live), options)
}

// addressed names the object in a body, and guards it by the version of live, unless that is nil.
func (d *draft) addressed(body, live map[string]any) map[string]any {
	for _, path := range []record.Path{
		record.FieldPath("apiVersion"), record.FieldPath("kind"), record.FieldPath("metadata", "name"), record.FieldPath("metadata", "namespace"),
	} {
		body = jsondiff.With(body, path, jsondiff.At(d.live, path))
	}
	return jsondiff.With(body, resourceVersionPath, jsondiff.At(live, resourceVersionPath))
}

// bodyFor adds to the body the kept injections that the apply would otherwise undo.
// Sending the others would take them from their owners, or give them one.
func (d *draft) bodyFor(x decision, claimed []*jsondiff.Change) map[string]any {
	rewritten := d.layOn(d.body, func(in *injection) bool { return x.keeps(in) && in.Op != record.Added })
	body := d.layOn(d.body, func(in *injection) bool {
		return x.keeps(in) && (in.Op != record.Added || slices.Contains(claimed, in.Change) || d.isAtRisk(rewritten, in.Path, in.Location))
	})
	if x.created != nil {
		body = x.created(body)
	}
	// While the recorder is down, nothing would put the record back.
	location, text := record.NewLocator(d.live).Locate(recordPath)
	if text != nil && d.Style == Manifest && (d.isAtRisk(rewritten, recordPath, location) || d.recordToSubmit() != text) {
		body = jsondiff.With(body, recordPath, d.recordToSubmit())
	}
	return body
}

// isAtRisk reports whether applying the body would remove a value of the live object that the body lacks.
func (d *draft) isAtRisk(body map[string]any, path record.Path, location record.Location) bool {
	steps := d.ownersOf(d.live).along(d.live, location)
	if last := steps[len(steps)-1]; last.others.Listed() || last.ours.Any() {
		return !last.others.Listed()
	}
	for i, at := range steps[:len(steps)-1] {
		isSent := jsondiff.At(body, path[:i+1]) != nil
		switch {
		case (!isSent || jsondiff.Equal(jsondiff.At(body, path[:i+1]), []any{})) && at.ours.Any() && !at.others.Any():
			return true // A container goes with its last owner.
		case isSent && at.others.Whole():
			return true
		case isSent && at.nobody() && !slices.Contains(path[:i+1].FieldNames(), "metadata"):
			return true // It may be atomic, which only an owner's entry would tell.
		}
	}
	return false
}

// toShed returns the additions that are to go or change, and that no apply has sent.
// One that admission repeats is among them if that gets it into the record.
func (d *draft) toShed(x decision) []*jsondiff.Change {
	isRecorded := func(object map[string]any, in *injection) bool {
		stored, _ := d.recordOf(object)
		return slices.ContainsFunc(stored.Entries, func(e record.Entry) bool { return jsondiff.Overlap(e.Path, in.Path) })
	}
	changes := slices.Clone(d.obsolete)
	for _, in := range d.open {
		isSettled := x.keeps(in) || x.verdicts[in] == repeat && (isRecorded(d.live, in) || !isRecorded(x.predicted, in))
		if in.Op == record.Added && !isSettled {
			changes = append(changes, in.Change)
		}
	}
	root := d.ownersOf(d.live)
	return slices.DeleteFunc(changes, func(c *jsondiff.Change) bool { return !root.at(d.live, c.Location).nobody() })
}

// withNeighbours adds the additions that share an unowned container with the given
// ones. If that is atomic, a claim of some would remove the rest.
func (d *draft) withNeighbours(additions []*jsondiff.Change) []*jsondiff.Change {
	root := d.ownersOf(d.live)
	var containers []record.Location
	for _, c := range additions {
		containers = append(containers, c.Location[:slices.IndexFunc(root.along(d.live, c.Location), owners.nobody)+1])
	}
	return slices.DeleteFunc(slices.Clone(d.injected.Changes), func(c *jsondiff.Change) bool {
		return c.Op != record.Added || !slices.ContainsFunc(containers, func(container record.Location) bool { return jsondiff.Overlap(container, c.Location) })
	})
}

// aloneInOurs returns the additions in a container of which admission has removed all that the
// resource sent. A claim would have nothing to send there, and the container would go with its last owner.
func (d *draft) aloneInOurs() []*jsondiff.Change {
	root := d.ownersOf(d.live)
	owned := apitypes.AsStored(dryrun.InPlaceOf(d.live, asObject(root.ours.Extract(d.live))))
	return slices.DeleteFunc(slices.Clone(d.injected.Changes), func(c *jsondiff.Change) bool {
		if c.Op != record.Added {
			return true
		}
		for i, at := range root.along(d.live, c.Location)[:len(c.Location)-1] {
			if at.ours.Any() && !at.others.Any() && record.Sum(jsondiff.At(owned, c.Path[:i+1])) == record.Sum(nil) && !at.ours.Whole() {
				return false
			}
		}
		return true
	})
}

// claimOf returns the body that owns the additions beside all that the resource owns already.
func (d *draft) claimOf(additions []*jsondiff.Change) map[string]any {
	without := d.injected.Onto(d.visible, func(c *jsondiff.Change, _ jsondiff.Site) jsondiff.Action {
		return layIf(!slices.Contains(additions, c))
	})
	return jsondiff.Between(without, d.unpadded).Onto(asObject(d.ownersOf(d.live).ours.Extract(d.live)), jsondiff.LayAll)
}

// withStringData moves back the keys that the resource sends as stringData, which has other owners than data.
func (d *draft) withStringData(body map[string]any) map[string]any {
	if !record.SubjectOf(d.live).IsSecret() {
		return body
	}
	for key, value := range asObject(d.Body["stringData"]) {
		if path := record.FieldPath("data", key); jsondiff.At(body, path) == apitypes.EncodeSecretValue(value) {
			body = jsondiff.With(jsondiff.With(body, path, nil), record.FieldPath("stringData", key), value)
		}
	}
	return body
}

// onlyControllersContest reports whether the body conflicts with other managers, but
// only in values to which a known controller has added, or which were respelled. The body
// keeps the controller's part, and the rest is as Terraform last applied it, so nobody disagrees.
func (d *draft) onlyControllersContest(body map[string]any, x decision) bool {
	contested := d.ownersOf(d.live).contested(d.live, body, nil)
	return len(contested) > 0 && !slices.ContainsFunc(contested, func(path record.Path) bool {
		within := slices.DeleteFunc(slices.Clone(d.open), func(in *injection) bool {
			return !in.byController || len(in.Path) <= len(path) || !jsondiff.Overlap(in.Path, path)
		})
		applied := jsondiff.At(apitypes.AsStored(d.before), path)
		isAsApplied := applied == nil && jsondiff.At(d.visible, path) == nil || applied != nil && d.isAsApplied(path, applied)
		isRespelled := slices.ContainsFunc(d.injected.Changes, func(c *jsondiff.Change) bool { return jsondiff.HasPrefix(c.Path, path) && d.isRespelling(c) })
		return len(within) == 0 && !isRespelled || !isAsApplied || slices.ContainsFunc(within, func(in *injection) bool { return !x.keeps(in) })
	})
}

// isAsApplied reports whether the visible object has the applied value at a path, and nothing more but defaults.
func (d *draft) isAsApplied(path record.Path, applied any) bool {
	return jsondiff.Covers(jsondiff.At(d.visible, path), applied) && !slices.ContainsFunc(d.injectionsIn(d.live, dryrun.Between(d.before, d.visible)), func(c *jsondiff.Change) bool {
		return jsondiff.Overlap(c.Path, path)
	})
}

// contested returns the values that the body changes and that other managers own.
func (o owners) contested(live, body any, path record.Path) []record.Path {
	if live == nil || body == nil || !o.others.Any() || jsondiff.Equal(live, body) {
		return nil
	}
	if o.others.Whole() {
		return []record.Path{slices.Clone(path)}
	}
	var paths []record.Path
	for name, child := range asObject(body) {
		has := asObject(live)[name]
		paths = append(paths, o.field(name, has).contested(has, child, append(path, record.Step{Field: name}))...)
	}
	has, _ := live.([]any)
	sent, _ := body.([]any)
	owned, steps := o.elements(has), record.Steps(has)
	for i, origin := range record.Align(has, sent) {
		if origin != record.NoIndex {
			paths = append(paths, owned[origin].contested(has[origin], sent[i], append(path, steps[origin]))...)
		}
	}
	return paths
}
