// Package injection says of a live object what was injected, what has drifted and what is stale. It writes nothing.
//
// An injection is a difference between the object that a client sent and the one that is stored. Only what has been
// observed counts as one. [Resource.Explain] takes the injections out of the live object, layer by layer:
//
//  1. Changes by known controllers, which the recorder or managedFields vouches for.
//  2. What admission made of the resource's own last write, which its [Memory] holds.
//  3. What admission has made since, which a verified record describes.
//  4. What a dry run makes today or a team has accepted, if [Differences] has settled any.
//
// What is left is the object as if nothing had been injected. Whatever else differs in it has drifted.
// [Inquiry] says whether admission would still make an injection.
package injection

import (
	"crypto/ed25519"
	"slices"

	"github.com/hooktrail/hooktrail/internal/controllers"
	"github.com/hooktrail/hooktrail/internal/dryrun"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/internal/kube/schema"
	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/record/overlay"
)

// Resource is whatever manages an object, such as one Terraform resource.
type Resource struct {
	// Manager is the field manager of its writes.
	Manager string
	Memory  Memory
	// Explained is what this run has settled. Accepted lists the paths in it that no dry run has confirmed.
	Explained Pair
	Accepted  []string
	// Applied is what state says was last sent.
	Applied map[string]any
	// Configured is what the configuration itself sets, false, 0 and "" included. A refresh may not know it.
	Configured map[string]any
	// Computed reports whether Terraform accepts any value in the field with these
	// names while the configuration leaves it unset. Nil means no field.
	Computed func(fieldNames []string) bool
	Cluster  Lookups

	// IsPartial is true for a resource that sets a few keys of somebody else's object. Additions beside them are not its business.
	IsPartial bool
	// MayBeUnapplied is true if plain Terraform wrote the state. After a failed apply, that can hold the planned values.
	MayBeUnapplied bool
	// IsWriteOnly is true for a Secret whose data must leave no trace in state.
	IsWriteOnly bool
}

// Lookups is what a cluster says about itself. A method may take a request, and returns nothing if that fails.
type Lookups interface {
	// PublicKeys returns the keys with which the recorder signs, and Rules the rules of its policy.
	PublicKeys() []ed25519.PublicKey
	Rules() []controllers.Rule
	// Definition returns the openAPIV3Schema of a custom resource.
	Definition() map[string]any
}

// Explanation is a live object with its injections told apart. Its objects have only their [dryrun.Content].
type Explanation struct {
	Resource Resource
	Schema   schema.Schema
	Live     map[string]any
	// Admitted is the live object without the changes of controllers, and Bare is that without admission's.
	Admitted, Bare map[string]any
	// ByAdmission leads from Bare to Admitted, ByControllers from there to the live object, and All the whole way.
	ByAdmission, ByControllers, All jsondiff.Delta
	// Remembered is what admission made of the resource's last write, whether or not the object still has it.
	// Asked is what dry runs have explained.
	Remembered, Asked jsondiff.Delta
	// Unresolved are the recorded rewrites and removals whose earlier values state does not have.
	Unresolved []record.Entry
	// Memory is the resource's, with what has now been seen of a Secret.
	Memory Memory
	Record RecordStatus

	// sources holds, by path, what explains a change other than the memory.
	sources map[string]Source
}

// RecordStatus says what was wrong with an object's record.
type RecordStatus struct {
	// Unreadable is the cause if the record could not be decoded.
	Unreadable error
	// Version is that of the record, and Omitted counts the entries for which it had no room.
	Version, Omitted int
	// Unverified are the entries that match and that no known recorder has signed. They hide nothing.
	Unverified []record.Entry
}

// SchemaOf returns the schema of the resource's object.
func (r Resource) SchemaOf(live map[string]any) schema.Schema {
	s := schema.Of(live)
	if s.Go.IsCustom() {
		if definition := r.Cluster.Definition(); definition != nil {
			return schema.Defined(live, definition)
		}
	}
	return s
}

// MayHaveInjections is false if only a dry run could explain anything in the object. [Resource.Applied] is not needed then.
func (r Resource) MayHaveInjections(live map[string]any) bool {
	return !r.Memory.IsEmpty() || len(r.Memory.Entries) > 0 || !r.Explained.IsEmpty() || record.Text(live) != "" || record.SubjectOf(live).Group() == controllers.AdmissionGroup
}

// Explain sends no dry run.
func (r Resource) Explain(live map[string]any) Explanation {
	e := Explanation{Resource: r, Schema: r.SchemaOf(live), Live: live, Memory: r.Memory, sources: map[string]Source{}}
	content := dryrun.Content(live)
	entries := e.trustedEntries(content)
	sent, stored := e.unmasked(r.Memory.Pair, content)
	e.Remembered = jsondiff.Diff(e.Schema, sent, stored)
	references := []map[string]any{r.Applied, sent}
	if r.IsPartial {
		// Its configuration is exact JSON, and has the earlier values that a plain run has replaced in state.
		references = append(references, r.Configured)
	}

	e.Admitted = e.withoutControllers(content, entries, overlay.Options{References: references})
	e.Bare = withoutRemembered(e.Remembered, e.Admitted)
	e.Bare = e.withoutRecorded(e.Bare, entries, record.Webhook, overlay.Options{References: references})
	e.Bare = e.withoutVersion1(e.Bare)
	if sent, stored = e.unmasked(r.Explained, content); len(sent)+len(stored) > 0 {
		e.Bare = e.withoutAsked(jsondiff.Diff(e.Schema, sent, stored))
	}
	e.compare(content)
	return e
}

// compare fills in the deltas between the layers.
func (e *Explanation) compare(content map[string]any) {
	e.ByAdmission, e.ByControllers = jsondiff.Diff(e.Schema, e.Bare, e.Admitted), jsondiff.Diff(e.Schema, e.Admitted, content)
	if e.All = e.ByAdmission; len(e.ByControllers.Changes) > 0 {
		e.All = jsondiff.Diff(e.Schema, e.Bare, content)
	}
}

// withoutRemembered undoes the changes that the object still has just as they were stored.
func withoutRemembered(d jsondiff.Delta, object map[string]any) map[string]any {
	// A webhook may have swapped a removed value for an added one, such as value for valueFrom.
	// If that is gone, restoring the other would hide that the object has neither.
	lostAddition := map[string]bool{}
	for c, at := range d.Sites(object) {
		if c.Op == record.Added && at.Value == nil {
			lostAddition[c.Holder] = true
		}
	}
	return d.Edit(object, nil, func(c *jsondiff.Change, at jsondiff.Site) any {
		if !jsondiff.Equal(at.Value, c.After) || c.Op == record.Removed && lostAddition[c.Holder] {
			return at.Value
		}
		return c.Before
	})
}

// withoutRecorded undoes the entries from one source that match the object.
func (e *Explanation) withoutRecorded(object map[string]any, entries []record.Entry, by record.Source, options overlay.Options) map[string]any {
	entries = slices.DeleteFunc(slices.Clone(entries), func(entry record.Entry) bool { return entry.By != by })
	if len(entries) == 0 {
		return object
	}
	findings := record.Record{Entries: entries}.Check(object, nil)
	undone, isUndone := overlay.Undo(object, findings, options), map[string]bool{}
	for _, f := range undone.Hidden {
		isUndone[f.ID()] = true
	}
	for _, f := range findings {
		if f.State == record.Matches && f.Was != "" && !isUndone[f.ID()] {
			e.Unresolved = append(e.Unresolved, f.Entry)
		}
	}
	return undone.Visible
}

// Owners returns what the resource and what others own at the root of the live object.
func (e Explanation) Owners() ownership.Owners {
	return ownership.Split(e.Schema, ownership.Managers(e.Live), e.Resource.IsOwn)
}

// Senders is [Explanation.Owners] without [ownership.BeforeFirstApply], which owns values whoever made them.
func (e Explanation) Senders() ownership.Owners {
	managers := slices.DeleteFunc(ownership.Managers(e.Live), func(m ownership.Manager) bool { return m.Name == ownership.BeforeFirstApply })
	return ownership.Split(e.Schema, managers, e.Resource.IsOwn)
}

// IsOwn reports whether an entry of managedFields is the resource's.
func (r Resource) IsOwn(m ownership.Manager) bool { return m.Name == r.Manager && m.Subresource == "" }

// IsDefault reports whether a change from what was sent is the API server's own, and no injection.
func (r Resource) IsDefault(object map[string]any, c *jsondiff.Change) bool {
	isComputed := r.Computed != nil && r.Computed(c.Path.FieldNames())
	switch {
	case c.IsDefault():
		// The provider takes a default in a free-form part of a custom resource for a difference, so it has to be hidden.
		return c.Schema.Go.Type != nil || isComputed || c.IsAtomicList()
	case c.Op == record.Added:
		return isTemplatesLabel(object, c)
	}
	// The provider sends back what it has read into a computed attribute.
	return c.HasDefault && isComputed && jsondiff.At(r.Configured, c.Path) == nil
}

// isTemplatesLabel reports whether an addition is a label that the API server
// has copied from the pod template, as it does for two kinds if they are sent without labels.
func isTemplatesLabel(object map[string]any, c *jsondiff.Change) bool {
	labels, subject := record.FieldPath("metadata", "labels"), record.SubjectOf(object)
	copiesLabels := slices.Contains([]string{"batch/Job", "/ReplicationController"}, subject.Group()+"/"+subject.Kind)
	if !copiesLabels || !jsondiff.HasPrefix(c.Path, labels) || c.Shared >= len(labels) {
		return false
	}
	return jsondiff.Equal(jsondiff.At(object, slices.Concat(record.FieldPath("spec", "template"), c.Path)), c.After)
}
