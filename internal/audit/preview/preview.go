// Package preview shows what admission would do to an object, by a dry run.
package preview

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/hooktrail/hooktrail/internal/audit"
	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/internal/audit/installation"
	"github.com/hooktrail/hooktrail/internal/audit/probes"
	"github.com/hooktrail/hooktrail/internal/controllers"
	"github.com/hooktrail/hooktrail/internal/denial"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/schema"
	"github.com/hooktrail/hooktrail/internal/trail"
	"github.com/hooktrail/hooktrail/record"
)

// Result is the preview of one object.
type Result struct {
	Object  record.Subject `json:"object"`
	Exists  bool           `json:"exists"`
	Changes []Change       `json:"changes"`
	// Candidates are the webhooks whose rules match. A trace names webhooks in each change instead.
	Candidates []audit.Webhook `json:"candidates,omitempty"`
	Notes      []string        `json:"notes,omitempty"`
	// Error says why there is no preview.
	Error string `json:"error,omitempty"`
}

// Change is one field before and after admission. A Secret's values are masked.
type Change struct {
	audit.Field
	Before any `json:"before,omitempty"`
	After  any `json:"after,omitempty"`

	path record.Path
}

// previewer holds what the objects of one run share.
type previewer struct {
	client       *cluster.Client
	installation installation.Installation
	token        string
	// probes is nil unless tracing.
	probes *probes.Set
}

// Run previews each object. To trace, it registers probes between the other
// webhooks, and removes them before it returns, even if ctx has ended.
func Run(ctx context.Context, client *cluster.Client, objects []map[string]any, trace bool) (results []Result, err error) {
	p := previewer{client: client, token: strings.ToLower(rand.Text())}
	var notes []string
	if p.installation, err = installation.Find(ctx, client); err != nil {
		if trace || !apierrors.IsForbidden(err) {
			return nil, err
		}
		notes = append(notes, "No candidates are listed, because you may not list mutating webhook configurations.")
	}
	if trace {
		if p.probes, err = probes.Plan(client, p.installation, kindsOf(client, objects), p.token); err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, p.probes.Remove(ctx)) }()
		if err := p.probes.Create(ctx); err != nil {
			return nil, err
		}
	}
	for _, object := range objects {
		result := Result{Object: record.SubjectOf(object), Changes: []Change{}, Notes: slices.Clone(notes)}
		if err := p.preview(ctx, object, &result); ctx.Err() != nil {
			return nil, context.Cause(ctx)
		} else if err != nil {
			result.Error = denial.WithoutValues(err).Error()
		}
		results = append(results, result)
	}
	return results, nil
}

func kindsOf(client *cluster.Client, objects []map[string]any) []cluster.Kind {
	var kinds []cluster.Kind
	for _, object := range objects {
		subject := record.SubjectOf(object)
		if kind, err := client.KindOf(subject.APIVersion, subject.Kind); err == nil {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

func (p previewer) preview(ctx context.Context, object map[string]any, result *Result) error {
	subject := result.Object
	kind, err := p.client.KindOf(subject.APIVersion, subject.Kind)
	if err != nil {
		return err
	}
	if kind.Resource.Group == controllers.AdmissionGroup {
		result.Notes = append(result.Notes, "The recorder does not follow admission configurations.")
		return nil
	}
	ref := p.client.Ref(kind, subject.Namespace, cmp.Or(subject.Name, subject.GenerateName+p.token[:5]))
	result.Object.Namespace = ref.Namespace
	stored, err := p.client.Metadata(ctx, ref)
	if result.Exists = err == nil; !result.Exists && !apierrors.IsNotFound(err) {
		return err
	}

	admitted, stops, err := p.follow(ctx, ref, object)
	if err != nil {
		return err
	}
	s := schema.Of(admitted)
	for _, c := range audit.Changes(s, stops[0].Object, stops[len(stops)-1].Object) {
		result.Changes = append(result.Changes, changeOf(c, object, admitted))
	}
	operation, objectLabels := registrationv1.Create, installation.LabelsOf(stops)
	if result.Exists {
		operation, objectLabels = registrationv1.Update, append(objectLabels, stored.Metadata.Labels)
	}
	candidates := p.installation.Candidates(ctx, p.client, ref, operation, objectLabels, func(registrationv1.MutatingWebhook) bool { return true })
	if p.probes == nil {
		result.Candidates = candidates
	} else {
		for i, c := range result.Changes {
			result.Changes[i].Webhooks = p.probes.Name(s, c.path, c.Op, stops, candidates)
		}
	}
	return p.addFromRecord(ctx, ref, object, stored, result)
}

func (p previewer) follow(ctx context.Context, ref cluster.Ref, object map[string]any) (admitted map[string]any, stops []trail.Stop, err error) {
	run := func() ([]trail.Stop, error) {
		admitted, stops, err = p.client.Follow(ctx, ref, object, p.token)
		if err == nil && !slices.ContainsFunc(stops, func(s trail.Stop) bool { return s.Hook == trail.Snapshot }) {
			err = errors.New("the recorder's first hook did not answer; `hooktrail doctor` says why")
		}
		return stops, err
	}
	if p.probes == nil {
		_, err = run()
	} else {
		err = p.probes.Await(ctx, run)
	}
	return admitted, stops, err
}

// addFromRecord adds what only the recorder can tell: additions made before any webhook, and by earlier writes.
func (p previewer) addFromRecord(ctx context.Context, ref cluster.Ref, object map[string]any, stored cluster.Listed, result *Result) error {
	admitted, err := p.client.DryRun(ctx, ref, object, cluster.TerraformManager, record.MarkRelay)
	if err != nil {
		return err
	}
	var before record.Record
	if result.Exists {
		before, _ = stored.Record() // An unreadable record carries nothing over.
	}
	after, _ := p.client.RecordOf(admitted)
	kept := 0
	for _, e := range after.Entries {
		switch {
		case slices.ContainsFunc(result.Changes, func(c Change) bool { return jsondiff.Overlap(c.path, e.Path) }):
		case slices.ContainsFunc(before.Entries, func(old record.Entry) bool { return old.ID() == e.ID() }):
			kept++
		case e.Evidence == record.Inferred:
			c := changeOf(&jsondiff.Change{Path: e.Path, Op: e.Op, After: jsondiff.At(admitted, e.Path)}, object, admitted)
			c.Field = audit.FieldOf(e)
			result.Changes = append(result.Changes, c)
		}
	}
	if kept > 0 {
		result.Notes = append(result.Notes, fmt.Sprintf("Injections from earlier writes that would stay: %d. `hooktrail explain` shows them.", kept))
	}
	return nil
}

// changeOf takes values from the sent and the admitted object where it can, since a trail abridges long strings.
func changeOf(c *jsondiff.Change, sent, admitted map[string]any) Change {
	change := Change{Field: audit.FieldOf(audit.EntryOf(c)), path: c.Path}
	show := func(value any, whole map[string]any) any {
		full := jsondiff.At(whole, c.Path)
		switch text, _ := value.(string); {
		case value == nil || c.Op == record.Reordered:
			return nil
		case audit.IsSecret(record.SubjectOf(admitted), c.Path):
			return audit.Masked
		case full != nil && record.Sum(full) == record.Sum(value):
			return full
		case record.Abridge(text) != text:
			return "(a long text)"
		}
		return value
	}
	change.Before, change.After = show(c.Before, sent), show(c.After, admitted)
	return change
}
