package curate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hooktrail/hooktrail/internal/audit"
	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/internal/audit/installation"
	"github.com/hooktrail/hooktrail/internal/controllers"
	"github.com/hooktrail/hooktrail/internal/denial"
	"github.com/hooktrail/hooktrail/internal/dryrun"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/internal/kube/schema"
	"github.com/hooktrail/hooktrail/internal/tampering"
	"github.com/hooktrail/hooktrail/record"
)

// Adopter proposes entries for objects that are older than the recorder.
type Adopter struct {
	client   *cluster.Client
	managers []string
}

// NewAdopter takes Terraform's field managers from the recorder's policy. If the caller may not read that, the defaults apply.
func NewAdopter(ctx context.Context, client *cluster.Client) Adopter {
	in, _ := installation.Find(ctx, client)
	return Adopter{client, in.Managers()}
}

// Managed lists the objects in scope that Terraform has written.
func (a Adopter) Managed(ctx context.Context, scope cluster.Scope) ([]cluster.Ref, []cluster.Gap, error) {
	var refs []cluster.Ref
	gaps, err := a.client.Scan(ctx, scope, func(object cluster.Listed) error {
		if object.HasManager(a.managers) && object.Kind.Resource.Group != controllers.AdmissionGroup {
			refs = append(refs, object.Ref)
		}
		return nil
	})
	return refs, gaps, err
}

// Proposal is what could be added to one object's record.
type Proposal struct {
	Ref     cluster.Ref
	Entries []record.Entry
	LeftOut []Omission

	stored          record.Record
	storedText      string
	resourceVersion string
	// stale is true if admission adds a field that was left out, but with another value.
	stale bool
}

// HasInjections reports whether the object has an unrecorded field that no client owns
// and that admission adds today, with the same value or another.
func (p Proposal) HasInjections() bool { return len(p.Entries) > 0 || p.stale }

// Omission is a field that Terraform did not set, and that is not proposed.
type Omission struct {
	Path   record.Path
	Reason string
}

// Propose finds the fields that no client owns and that admission adds, with the same value, to a dry-run
// copy of what Terraform sent. It also proposes the record's unverified entries, even if the copy fails.
func (a Adopter) Propose(ctx context.Context, ref cluster.Ref) (Proposal, error) {
	object, err := a.client.Get(ctx, ref)
	if err != nil {
		return Proposal{}, err
	}
	subject := record.SubjectOf(object)
	if ref.Kind, err = a.client.KindOf(subject.APIVersion, subject.Kind); err != nil {
		return Proposal{}, err
	}
	p := Proposal{Ref: ref, storedText: record.Text(object), resourceVersion: (&unstructured.Unstructured{Object: object}).GetResourceVersion()}
	if p.stored, err = a.client.RecordOf(object); errors.Is(err, record.ErrUnknownVersion) {
		return Proposal{}, err
	}
	terraform, others := installation.SplitManagers(object, a.managers)
	if len(terraform) == 0 {
		return Proposal{}, fmt.Errorf("none of Terraform's field managers (%s) has written it", strings.Join(a.managers, ", "))
	}
	p.proposeUnverified(object, terraform, others)
	content := dryrun.Content(object)
	intent, _ := ownership.ClaimOf(terraform...).Extract(content).(map[string]any)
	copied, err := a.admitCopy(ctx, ref, intent)
	if err != nil {
		return p, err
	}
	injected, err := record.DecodeFor(record.SubjectOf(copied), record.Text(copied))
	if err != nil {
		return Proposal{}, err
	}
	for _, c := range audit.Changes(schema.Of(object), intent, content) {
		if c.Op == record.Added {
			p.judge(c, ownership.ManagersAt(others, object, c.Location), copied, injected.Entries)
		}
	}
	a.proposeMirrors(ctx, &p, object, intent, others)
	return p, nil
}

// mostSegments bounds the part of an image's name that a mirror is taken to have put in front.
const mostSegments = 3

// proposeMirrors finds the images that admission moves to another registry. It takes segments off the front of each, until a
// copy gets the live image back. That does not tell how the configuration spells the image, so the entry does not say what it replaced.
func (a Adopter) proposeMirrors(ctx context.Context, p *Proposal, object, intent map[string]any, others []ownership.Manager) {
	s := schema.Of(object)
	for segments := 1; segments <= mostSegments; segments++ {
		shortened, _ := withShorterImages(intent, segments).(map[string]any)
		if jsondiff.Equal(shortened, intent) {
			return
		}
		copied, _ := a.admitCopy(ctx, p.Ref, shortened) // A policy may well refuse an image from another registry.
		made, _ := record.DecodeFor(record.SubjectOf(copied), record.Text(copied))
		for _, f := range made.Check(object, nil) {
			isListed := func(e record.Entry) bool { return jsondiff.Overlap(e.Path, f.Path) }
			isMirror := f.Op == record.Changed && f.Path.Last().Field == "image" && f.State == record.Matches
			if isMirror && !slices.ContainsFunc(slices.Concat(p.stored.Entries, p.Entries), isListed) && ownership.ByManager(s, others, object)(f.Location) == nil {
				f.Was, f.Evidence = "", record.Inferred
				p.Entries = append(p.Entries, f.Entry)
			}
		}
	}
}

// withShorterImages returns a tree in which each image lacks its first segments, if it has more.
func withShorterImages(value any, segments int) any {
	switch v := value.(type) {
	case map[string]any:
		object := make(map[string]any, len(v))
		for name, child := range v {
			image, _ := child.(string)
			if parts := strings.Split(image, "/"); name == "image" && len(parts) > segments {
				child = strings.Join(parts[segments:], "/")
			}
			object[name] = withShorterImages(child, segments)
		}
		return object
	case []any:
		list := make([]any, len(v))
		for i, element := range v {
			list[i] = withShorterImages(element, segments)
		}
		return list
	}
	return value
}

// proposeUnverified proposes the entries that still match and that no recorder has signed, such as those of
// version 1. Anybody could have written them, so one is left out if managedFields shows that a person set its value.
func (p *Proposal) proposeUnverified(object map[string]any, terraform, others []ownership.Manager) {
	others = slices.DeleteFunc(slices.Clone(others), func(m ownership.Manager) bool { return m.Name == ownership.BeforeFirstApply })
	for _, f := range p.stored.Check(object, nil) {
		if !f.Unverified || f.State != record.Matches && f.State != record.Sealed {
			continue
		}
		owners := tampering.Owners(f.Entry, object, others)
		isDisputed := len(owners) > 0 && len(tampering.Owners(f.Entry, object, terraform)) == 0
		if f.By == record.Controller {
			isDisputed = slices.ContainsFunc(owners, ownership.IsHandTool) && f.Path.Last().Field != "kubectl.kubernetes.io/restartedAt"
		}
		if f.Unverified = false; isDisputed {
			p.LeftOut = append(p.LeftOut, Omission{f.Path, "unverified, and set by " + strings.Join(owners, " and ")})
		} else {
			p.Entries = append(p.Entries, f.Entry)
		}
	}
}

// admitCopy returns what creating the object today would store.
func (a Adopter) admitCopy(ctx context.Context, ref cluster.Ref, intent map[string]any) (map[string]any, error) {
	ref.Name = dryrun.CopyName(ref.Name)
	// Under a manager that its policy does not list, the recorder writes a record even if nothing was injected.
	copied, err := a.client.DryRun(ctx, ref, intent, "hooktrail-adopt", record.MarkRelay)
	switch {
	case err != nil:
		return nil, fmt.Errorf("a copy cannot be created, even as a dry run: %w", denial.WithoutValues(err))
	case record.Text(copied) == "":
		return nil, cluster.ErrNoRecorder
	}
	return copied, nil
}

// judge sorts one field that Terraform does not own.
func (p *Proposal) judge(c *jsondiff.Change, owners []string, copied map[string]any, injected []record.Entry) {
	explains := func(e record.Entry) bool { return e.Op != record.Reordered && jsondiff.Overlap(e.Path, c.Path) }
	index := slices.IndexFunc(injected, func(e record.Entry) bool { return e.Op == record.Added && slices.Equal(e.Path, c.Path) })
	inCopy := jsondiff.At(copied, c.Path)
	same := inCopy != nil && record.Sum(inCopy) == record.Sum(c.After)
	leaveOut := func(reason string) { p.LeftOut = append(p.LeftOut, Omission{c.Path, reason}) }
	switch {
	case slices.ContainsFunc(p.stored.Entries, explains):
	case len(owners) > 0:
		leaveOut("set by " + strings.Join(owners, " and "))
	case index >= 0 && same:
		e := injected[index]
		if e.Evidence = record.Inferred; e.Seal != "" {
			e.Seal = "adopted" // The recorder makes the real one.
		}
		p.Entries = append(p.Entries, e)
	case index >= 0:
		p.stale = true
		leaveOut("a webhook adds it today, but with another value")
	case inCopy == nil && !mayBeDefault(c):
		leaveOut("no webhook adds it today")
	}
}

// mayBeDefault reports whether the API server may have filled the field in, as it does a Service's addresses.
func mayBeDefault(c *jsondiff.Change) bool {
	_, isObject := c.After.(map[string]any)
	return !isObject && c.Path[0].Field != "data" && !slices.Contains(c.Path.FieldNames(), "metadata")
}
