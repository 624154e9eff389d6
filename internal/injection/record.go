package injection

import (
	"slices"
	"sync"

	"github.com/hooktrail/hooktrail/internal/controllers"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/record"
)

// recordOf returns the object's record, with its entries marked if no known recorder has signed it.
func (r Resource) recordOf(live map[string]any) (record.Record, error) {
	subject, text := record.SubjectOf(live), record.Text(live)
	// Nothing keeps a record true where no webhook is called.
	if text == "" || subject.Group() == controllers.AdmissionGroup {
		return record.Record{}, nil
	}
	return record.DecodeVerified(subject, text, r.Cluster.PublicKeys())
}

// trustedEntries returns the recorded entries that may hide something if they match. It notes what is wrong with the record.
func (e *Explanation) trustedEntries(content map[string]any) []record.Entry {
	r := e.Resource
	stored, err := r.recordOf(e.Live)
	if !r.IsPartial {
		e.Record = RecordStatus{Unreadable: err, Version: stored.Version, Omitted: stored.Omitted}
	}
	e.Memory.Secrets = nil
	isConfigured, applied := setOf(r.Memory.Configured), record.NewLocator(r.Applied)
	isPersons := func(m ownership.Manager) bool { return ownership.IsHandTool(m.Name) && !r.IsOwn(m) }
	people := sync.OnceValue(func() ownership.Index {
		return ownership.Split(e.Schema, ownership.Managers(e.Live), isPersons).In(content)
	})
	var entries []record.Entry
	for _, f := range stored.Check(content, nil) {
		_, sent := applied.Locate(f.Path)
		matches := f.State == record.Matches || f.State == record.Sealed
		switch {
		case isConfigured[f.ID()], r.IsPartial && f.Op == record.Added && !r.appliesListOf(f.Entry):
			continue
		case f.Unverified:
			if matches && !r.IsPartial {
				e.Record.Unverified = append(e.Record.Unverified, f.Entry)
			}
			continue
		case f.State == record.Matches && f.By == record.Webhook && (f.Op == record.Added || f.Op == record.Changed) && people().At(f.Location).Ours.OwnsItself():
			// A person has sent this value, as when they apply an old export with its signed record.
			continue
		case f.State == record.Sealed && !e.isSealIntact(f.Entry):
			f.Entry = asEdited(f.Entry)
		case f.Was == "" && f.Op != record.Added && f.By == record.Controller && sent != nil && !r.MayBeUnapplied:
			// The controller may replace any value there, so it does not matter which one it found.
			f.Was = record.WasSum(sent)
		}
		if entries = append(entries, f.Entry); matches {
			e.sources[f.Path.String()] = Source{By: f.By, User: f.User, Evidence: InRecord}
		}
	}
	return entries
}

// asEdited returns an entry that matches no value. An addition that is gone still uncovers what was removed beside it.
func asEdited(e record.Entry) record.Entry {
	return record.Entry{Path: e.Path, Op: e.Op, By: e.By, Evidence: e.Evidence, Digest: "edited"}
}

// appliesListOf reports whether an entry is about an element of a list that a partial resource applies whole, as it does taints.
func (r Resource) appliesListOf(e record.Entry) bool {
	taints := record.FieldPath("spec", "taints")
	return jsondiff.HasPrefix(e.Path, taints) && jsondiff.At(r.Applied, taints) != nil
}

func setOf(texts []string) map[string]bool {
	set := make(map[string]bool, len(texts))
	for _, text := range texts {
		set[text] = true
	}
	return set
}

// TakenOver returns the IDs of the entries of a record that describe the object as the resource itself sends it. The
// configuration has begun to set the injected value, or no longer sets the removed one. No value changes by that, so the recorder cannot notice.
func (r Resource) TakenOver(stored record.Record, sent map[string]any) []string {
	if r.IsPartial {
		return nil
	}
	var ids []string
	configured := record.NewLocator(r.Configured)
	for _, f := range stored.Check(sent, nil) {
		path := f.Path
		byContent := slices.IndexFunc(path, func(step record.Step) bool { return step.Key == record.ByContent })
		if byContent >= 0 {
			path = path[:byContent] // The configuration lacks defaults, and so may give the element another name.
		}
		_, value := configured.Locate(path)
		// An addition is taken over with any value. A Secret's entry has no digest, and would match any.
		isSent := f.State == record.Matches || f.State == record.ListChanged || f.Op == record.Added && byContent < 0 && f.List == ""
		if isSent && (value == nil) == (f.Op == record.Removed) {
			ids = append(ids, f.ID())
		}
	}
	return ids
}

// NeedsVerifiedRecord reports whether the record has version 1, or describes something that only its missing signature keeps in sight.
func (e Explanation) NeedsVerifiedRecord() bool {
	isShown := func(f record.Finding) bool { return f.State != record.Differs }
	return len(e.Record.Unverified) > 0 && (e.Record.Version == 1 || slices.ContainsFunc(record.Record{Entries: e.Record.Unverified}.Check(e.Bare, nil), isShown))
}
