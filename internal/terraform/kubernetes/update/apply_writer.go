package update

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/hooktrail/hooktrail/internal/denial"
	"github.com/hooktrail/hooktrail/internal/dryrun"
	"github.com/hooktrail/hooktrail/internal/injection"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/apitypes"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/record"
)

// Write makes the live object the target, with as little as it can in the body:
//
//  1. An apply removes only what its manager owns. So a first write, which changes no value, gives it what is to go.
//     An injection that admission makes again may stay, unless that keeps it out of the record.
//  2. The body gets those of the kept injections that the apply would otherwise undo.
//  3. A webhook that appends without looking would find its old element in every apply. Then a patch is sent instead.
func (w ApplyWriter) Write(ctx context.Context, cluster Cluster, d Decision) (map[string]any, error) {
	a := applying{ApplyWriter: w, cluster: cluster, decision: d, live: d.Explanation.Live, target: apitypes.AsStored(d.object())}
	if d.IsCorrection {
		return a.patch(ctx)
	}
	a.body = w.ownBody(d.Explanation)
	stale, unrecorded, staysInList := a.leftBehind()
	if d.Predicted != nil && (len(stale) > 0 || staysInList) {
		answer, err := a.apply(ctx, true)
		switch {
		case len(duplicatesIn(err)) > 0 || err == nil && a.repeatsIn(answer):
			return a.patch(ctx)
		case err == nil && jsondiff.Equal(dryrun.Content(answer), dryrun.Content(d.Predicted)):
			stale = nil // A webhook overwrites what is stale.
		case denial.IsFault(err):
			return nil, denial.WithoutValues(err)
		case isFieldConflict(err):
			return nil, err
		}
	}
	if paths := slices.Concat(stale, unrecorded); len(paths) > 0 {
		// If that write is refused for a duplicate, so is the apply.
		if err := a.takeOwnership(ctx, paths); err != nil && len(duplicatesIn(err)) == 0 {
			return nil, err
		}
	}
	// Admission acts on that first write too.
	if d.Predicted != nil && !jsondiff.Equal(dryrun.Content(a.live), dryrun.Content(d.Explanation.Live)) {
		if answer, err := a.apply(ctx, true); err == nil && a.repeatsIn(answer) {
			return a.patch(ctx)
		}
	}
	result, err := a.apply(ctx, false)
	if len(duplicatesIn(err)) > 0 {
		return a.patch(ctx)
	}
	return result, err
}

// applying is one call of [ApplyWriter.Write].
type applying struct {
	ApplyWriter
	cluster  Cluster
	decision Decision
	// live is the latest version of the object, body Terraform's own part, and target the whole object to arrive at.
	live, body, target map[string]any
}

// manager is the entry of managedFields that an apply replaces.
func (a *applying) manager() ownership.Manager {
	return ownership.Manager{Name: a.decision.Explanation.Resource.Manager, Applied: true}
}

// merged predicts what applying a body makes of the live object.
func (a *applying) merged(body map[string]any) map[string]any {
	e := a.decision.Explanation
	owners := ownership.Split(e.Schema, ownership.Managers(a.live), func(m ownership.Manager) bool { return e.Resource.IsOwn(m) && m.Applied })
	return apitypes.AsStored(asObject(merged(owners, a.live, a.withStringData(body))))
}

// leftBehind sorts what an apply would leave in the object although the target lacks it. Admission would not make the
// stale values again. It would make the others, of which some are not in the record yet.
func (a *applying) leftBehind() (stale, unrecorded []fieldpath.Path, staysInList bool) {
	e, predicted, object := a.decision.Explanation, a.decision.Predicted, a.merged(a.body)
	left := jsondiff.Diff(e.Schema, a.target, object)
	inBody, inPredicted := left.Sites(apitypes.AsStored(a.body)), left.Sites(predicted)
	wouldRecord := record.Text(predicted) != "" && record.Text(predicted) != record.Text(a.live)
	for _, c := range left.Changes {
		if c.Op == record.Reordered || c.After == nil || inBody[c].Value != nil || c.Op == record.Changed && !c.IsAtomicList() {
			continue // The body says what is to be there.
		}
		switch path := ownership.FieldPath(e.Schema, object, c.Location); {
		case c.Op == record.Changed:
		case !jsondiff.Equal(inPredicted[c].Value, c.After):
			stale = append(stale, path)
		case wouldRecord && !e.IsRecorded(c):
			unrecorded = append(unrecorded, path)
		}
		staysInList = staysInList || c.Op == record.Added && (c.IsAtomicList() || c.Path.Last().IsElement())
	}
	return stale, unrecorded, staysInList
}

// repeatsIn reports whether admission has added an element again that the apply had left in the object.
func (a *applying) repeatsIn(answer map[string]any) bool {
	s, sent := a.decision.Explanation.Schema, dryrun.Content(a.merged(a.fullBody()))
	return withoutRepeated(s, a.decision.Target, sent, answer, nil) != nil
}

func (a *applying) takeOwnership(ctx context.Context, paths []fieldpath.Path) error {
	entries, err := ownership.Transfer(a.live, a.manager(), paths)
	if err != nil {
		return err
	}
	live, err := a.cluster.Update(ctx, a.live, jsondiff.With(a.live, managedFieldsPath, entries))
	if err != nil {
		return err
	}
	target := dryrun.InPlaceOf(live, a.target)
	if record.Text(a.target) != record.Text(a.live) {
		target = jsondiff.With(target, dryrun.RecordPath, jsondiff.At(a.target, dryrun.RecordPath))
	}
	a.live, a.target = live, apitypes.AsStored(target)
	return nil
}

// fullBody returns Terraform's own part with what else it takes to arrive at the target.
// Sending more would take fields from their owners, or give them one.
func (a *applying) fullBody() map[string]any {
	// A container whose last own value the first round takes out would go, with the injections in it.
	return a.completed(a.completed(a.body))
}

func (a *applying) completed(body map[string]any) map[string]any {
	s := a.decision.Explanation.Schema
	missing, isAround := jsondiff.Diff(s, a.merged(body), a.target), map[string]bool{}
	inBody := missing.Sites(body)
	for _, c := range missing.Changes {
		if _, hasPlace := inBody[c]; !hasPlace && c.After != nil {
			for length := range c.Path {
				isAround[c.Path[:length].String()] = true
			}
		}
	}
	if len(isAround) > 0 {
		// A change within an injected element takes the whole element.
		body = jsondiff.Diff(s, body, a.target).Apply(body, func(c *jsondiff.Change) bool { return c.Op == record.Added && isAround[c.Path.String()] })
	}
	return missing.Edit(body, body, func(c *jsondiff.Change, at jsondiff.Site) any {
		if c.Op == record.Reordered && !jsondiff.Equal(at.Value, c.Before) {
			return at.Value
		}
		return c.After
	})
}

func (a *applying) apply(ctx context.Context, dryRun bool) (map[string]any, error) {
	body := a.withStringData(a.fullBody())
	for _, path := range []record.Path{
		record.FieldPath("apiVersion"), record.FieldPath("kind"), record.FieldPath("metadata", "name"), record.FieldPath("metadata", "namespace"),
	} {
		body = jsondiff.With(body, path, jsondiff.At(a.live, path))
	}
	if version := record.FieldPath("metadata", "resourceVersion"); !dryRun {
		body = jsondiff.With(body, version, jsondiff.At(a.live, version))
	}
	result, err := a.cluster.Apply(ctx, body, ApplyOptions{Force: a.Force, DryRun: dryRun})
	if isFieldConflict(err) && isUncontested(a.decision.Explanation, err) {
		return a.cluster.Apply(ctx, body, ApplyOptions{Force: true, DryRun: dryRun})
	}
	return result, err
}

// patch stores the target without an apply. An apply has reached admission by now, so there is no conflict.
// The changed fields go to another entry of managedFields, from which a second write takes them, so that plain Terraform meets no conflict later.
func (a *applying) patch(ctx context.Context) (map[string]any, error) {
	result, err := a.cluster.Update(ctx, a.live, a.target)
	if err != nil {
		return nil, err
	}
	var patched []fieldpath.Path
	for _, m := range ownership.Managers(result) {
		if a.decision.Explanation.Resource.IsOwn(m) && !m.Applied {
			patched = append(patched, m.Paths()...)
		}
	}
	if len(patched) == 0 {
		return result, nil
	}
	// If this fails, the next wrapped update takes the fields back.
	return amended(ctx, a.cluster, result, func(live map[string]any) (map[string]any, error) {
		entries, err := ownership.Transfer(live, a.manager(), patched)
		if err != nil {
			return nil, err
		}
		return a.cluster.Update(ctx, live, jsondiff.With(dryrun.InPlaceOf(live, a.decision.Target), managedFieldsPath, entries))
	}), nil
}

// withStringData moves back the keys that the resource sends as stringData, which has other owners than data.
func (a *applying) withStringData(body map[string]any) map[string]any {
	if !record.SubjectOf(a.live).IsSecret() {
		return body
	}
	data, stringData := map[string]any{}, map[string]any{}
	for key, value := range asObject(body["data"]) {
		if text := asObject(a.Body["stringData"])[key]; text != nil && value == apitypes.EncodeSecretValue(text) {
			stringData[key] = text
		} else {
			data[key] = value
		}
	}
	if len(stringData) == 0 {
		return body
	}
	if body = jsondiff.With(jsondiff.With(body, record.FieldPath("stringData"), stringData), record.FieldPath("data"), nil); len(data) > 0 {
		body["data"] = data
	}
	return body
}

// isUncontested reports whether nobody disagrees with an apply in any of the fields in which it conflicts. That is so if:
//
//   - The other manager is the resource itself, by an earlier patch.
//   - The field is an injection or the record, which the API server has given to [ownership.BeforeFirstApply].
//   - A known controller has only added to the value or respelled it, and the rest is as Terraform last applied it.
func isUncontested(e injection.Explanation, conflict error) bool {
	status, _ := errors.AsType[*apierrors.StatusError](conflict)
	content := dryrun.Content(e.Live)
	injected, shared := []string{".metadata.annotations." + record.Annotation}, []string{}
	for key := range asObject(content["data"]) {
		// An edit to a Secret without managedFields leaves no trace, so its recorded keys hide nothing. They are nobody's, though.
		if e.SourceOf(record.FieldPath("data", key)).Evidence == injection.InRecord {
			injected = append(injected, ".data."+key)
		}
	}
	for _, c := range e.ByAdmission.Changes {
		if c.Op == record.Added {
			injected = append(injected, ownership.FieldPath(e.Schema, e.Admitted, c.Location).String())
		}
	}
	for _, c := range e.ByControllers.Changes {
		path := ownership.FieldPath(e.Schema, content, c.Location)
		bare, applied := jsondiff.At(e.Bare, c.Path[:len(path)]), jsondiff.At(apitypes.AsStored(e.Resource.Applied), c.Path[:len(path)])
		addsToValue := onlyAdds(c) && (c.IsAtomicList() || len(path) < len(c.Path))
		if (addsToValue || injection.IsRespelling(c)) && jsondiff.Equal(jsondiff.WithDefaults(c.Schema, applied, bare), bare) {
			shared = append(shared, path.String())
		}
	}
	return !slices.ContainsFunc(status.ErrStatus.Details.Causes, func(cause metav1.StatusCause) bool {
		isWith := func(manager string) bool {
			return strings.HasPrefix(cause.Message, "conflict with "+strconv.Quote(manager))
		}
		isInjected := slices.ContainsFunc(injected, func(path string) bool { return strings.HasPrefix(cause.Field+".", path+".") })
		return !isWith(e.Resource.Manager) && !slices.Contains(shared, cause.Field) && (!isInjected || !isWith(ownership.BeforeFirstApply))
	})
}
