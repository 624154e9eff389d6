package update

import (
	"encoding/base64"
	"slices"

	"github.com/hooktrail/hooktrail/internal/controllers"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/record"
)

// Evidence is what explains one version of an object.
type Evidence struct {
	// Entries hold in the exact object, and can be checked again in a narrower view of
	// it. An addition that has been edited is among them, but matches no value: its
	// loss uncovers what was removed beside it.
	Entries []record.Entry
	// Memory is the resource's, with what has now been seen of a Secret.
	Memory Memory
	// Unreadable says why the object's record was of no use.
	Unreadable error
	// Omitted counts the entries for which the record had no room.
	Omitted int

	bases map[string]Basis
}

// Basis is where an entry comes from.
type Basis int

// An entry is in the record or in the memory, or follows from a dry run or from what is known without seeing a write.
const (
	InRecord Basis = iota
	InMemory
	ByDryRun
	ByRule
)

// BasisOf returns the basis of one of the entries.
func (e Evidence) BasisOf(entry record.Entry) Basis {
	if basis, holds := e.bases[entry.ID()]; holds || !hasID(e.Memory.Entries, entry.ID()) {
		return basis
	}
	return InMemory
}

// Evidence gathers the record, the memory and what is known of the control plane.
func (r Resource) Evidence(live map[string]any) Evidence {
	stored, err := r.recordOf(live)
	evidence := Evidence{Memory: r.Memory, Unreadable: err, Omitted: stored.Omitted}
	evidence.Memory.Secrets, evidence.bases = nil, map[string]Basis{}

	recorded := slices.DeleteFunc(slices.Clone(stored.Entries), func(e record.Entry) bool {
		return r.Memory.overrules(e) || r.Memory.overrulesRenamed(e, stored.Entries)
	})
	remembered := slices.DeleteFunc(slices.Clone(r.Memory.Entries), func(e record.Entry) bool {
		// The memory only stands in for a Secret's entry, and ends with it.
		_, standsIn := r.Memory.Overruled[e.ID()]
		return standsIn && record.SubjectOf(live).IsSecret() && !hasID(stored.Entries, e.ID())
	})
	findings := check(slices.Concat(remembered, recorded, r.controlPlaneEntries(live)), live, nil)
	holding := map[string]bool{}
	var edited []record.Entry
	isAccountedFor := r.Memory.accountsFor(stored.Entries, live)
	for i, f := range findings {
		holds := f.State == record.Matches || f.State == record.Sealed && !r.mayBeEdited(f.Entry, live)
		if i >= len(remembered) && holds {
			// An entry that does not say what it replaced takes the word of state for that.
			takesWord := f.Op != record.Added && f.Was == ""
			holds = (!takesWord || !r.MayBeUnapplied) && r.secretHolds(f.Entry, live, &evidence.Memory)
		}
		switch {
		case holds && !holding[f.ID()]:
			holding[f.ID()], evidence.Entries = true, append(evidence.Entries, forAnyView(f.Entry, live))
			if evidence.bases[f.ID()] = InRecord; i < len(remembered) {
				evidence.bases[f.ID()] = InMemory
			} else if i >= len(remembered)+len(recorded) {
				evidence.bases[f.ID()] = ByRule
			}
		case f.State == record.Differs && i >= len(remembered) && isAccountedFor && hasID(recorded, f.ID()):
			// The resource's own write changed it.
		case !holds && f.Op == record.Added:
			edited = append(edited, asEdited(f.Entry))
		}
	}
	evidence.Entries = append(evidence.Entries, slices.DeleteFunc(edited, func(e record.Entry) bool { return holding[e.ID()] })...)
	return evidence
}

const (
	// matchesNothing is no digest of any value.
	matchesNothing = "edited"
	// checkedSeal is on a Secret's entry that needs no further check of its value.
	checkedSeal = "checked"
)

func asEdited(addition record.Entry) record.Entry {
	return record.Entry{Path: addition.Path, Op: record.Added, By: addition.By, Evidence: addition.Evidence, Digest: matchesNothing}
}

func (r Resource) recordOf(live map[string]any) (record.Record, error) {
	subject := record.SubjectOf(live)
	// Nothing guards a record where no webhook is called.
	if subject.Group() == controllers.AdmissionGroup {
		return record.Record{}, nil
	}
	stored, err := record.DecodeFor(subject, record.Text(live))
	if r.Style == Part {
		// Its faults are for the object's own resource to report.
		return record.Record{Entries: r.partEntries(stored.Entries)}, nil
	}
	return stored, err
}

func check(entries []record.Entry, object map[string]any, view record.View) []record.Finding {
	return record.Record{Entries: entries}.Check(object, view)
}

func hasID(entries []record.Entry, id string) bool {
	return slices.ContainsFunc(entries, func(e record.Entry) bool { return e.ID() == id })
}

// forAnyView seals an entry for a Secret's data, which state spells in other ways than the API.
func forAnyView(e record.Entry, object map[string]any) record.Entry {
	if e.Op != record.Removed && record.IsSecretData(record.SubjectOf(object), e.Path) {
		e.Digest, e.Seal = "", checkedSeal
	}
	return e
}

// mayBeEdited reports whether the key of a sealed entry has a new owner. Where managedFields
// would not tell, only a value that the resource has seen can vouch for it.
func (r Resource) mayBeEdited(e record.Entry, live map[string]any) bool {
	managers := ownership.Managers(live)
	if _, isSeen := r.Memory.Secrets[e.ID()]; !isSeen && ownership.Untracked(e, managers) {
		return true
	}
	return ownership.Overtaken(e, managers, func(manager string) bool { return manager == r.Manager })
}

// secretHolds judges a sealed entry, which says nothing of the value. It notes the value in seen, so that a later edit shows.
func (r Resource) secretHolds(e record.Entry, live map[string]any, seen *Memory) bool {
	if e.Seal == "" || r.WriteOnly {
		return true
	}
	last, known := r.Memory.Secrets[e.ID()]
	encoded, _ := jsondiff.At(live, e.Path).(string)
	decoded, _ := base64.StdEncoding.DecodeString(encoded)
	now := Sighting{Seal: e.Seal, Sum: record.Sum(string(decoded))}
	// A new seal stands for a new injection, but not for what a rewrite was made from.
	isNew := !known || last.Seal != now.Seal && e.Op == record.Added
	holds := isNew || last.Sum == now.Sum || last.Sum == record.Sum(encoded)
	if !holds {
		now = last
	}
	if seen.Secrets == nil {
		seen.Secrets = map[string]Sighting{}
	}
	seen.Secrets[e.ID()] = now
	return holds
}
