package update

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hooktrail/hooktrail/internal/dryrun"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/apitypes"
	"github.com/hooktrail/hooktrail/record"
)

// Memory is what a resource keeps in Terraform's private state. It corrects and
// completes the record. Later releases must keep reading it.
type Memory struct {
	// Written is the UID of the object if the rest comes from the answer to the resource's last write.
	Written string `json:"written,omitempty"`
	// Entries are the injections that the record lacked.
	Entries []record.Entry `json:"entries,omitempty"`
	// Overruled holds, by ID, the version of each recorded entry that did not describe that write.
	Overruled map[string]string `json:"overruled,omitempty"`
	// Configured lists the IDs of recorded entries whose fields the configuration has taken over.
	Configured []string `json:"configured,omitempty"`
	// Outdated is set if that write changed a recorded addition and no recorder saw it. See [outdatedSum].
	Outdated string `json:"outdated,omitempty"`
	// Unset lists the IDs of injections in attributes that the configuration left unset. State
	// shows those as false, 0, "" or their default, so a plan misses it when they are set to that.
	Unset []string `json:"unset,omitempty"`
	// Secrets holds what was last seen under each sealed entry, by ID.
	Secrets map[string]Sighting `json:"secrets,omitempty"`
}

// Sighting shows a Secret's value changing behind the recorder's back. State may
// hold the digest, since it holds the Secret's other values in clear.
type Sighting struct {
	Seal string `json:"seal"`
	Sum  string `json:"sum"`
}

// With returns the memory with further entries, such as those of [Resource.AskAdmission].
func (m Memory) With(entries []record.Entry) Memory {
	m.Entries = slices.Concat(m.Entries, entries)
	return m
}

func versionOf(e record.Entry) string { return e.Digest + e.Seal + e.Was }

func (m Memory) overrules(e record.Entry) bool {
	if version, found := m.Overruled[e.ID()]; found {
		return version == versionOf(e)
	}
	return e.By == record.Webhook && slices.Contains(m.Configured, e.ID())
}

// overrulesRenamed reports whether a recorded entry is the removal of an element that is overruled under
// a former ID. The first release's recorder changes the last step of such a path as the list changes.
func (m Memory) overrulesRenamed(e record.Entry, recorded []record.Entry) bool {
	if e.Op != record.Removed || !e.Path.Last().IsElement() {
		return false
	}
	inList := record.Entry{Op: e.Op, Path: e.Path[:len(e.Path)-1]}.ID() + "["
	for id, version := range m.Overruled {
		if version == versionOf(e) && strings.HasPrefix(id, inList) && !hasID(recorded, id) {
			return true
		}
	}
	return false
}

// hasSeenLastWrite reports whether the memory is complete for the object.
func (m Memory) hasSeenLastWrite(live map[string]any) bool {
	return m.Written != "" && m.Written == jsondiff.At(live, uidPath)
}

// outdatedSum digests a record's entries and which of them hold, or is empty if every addition does.
func outdatedSum(findings []record.Finding) string {
	if !slices.ContainsFunc(findings, func(f record.Finding) bool { return f.Op == record.Added && f.State == record.Differs }) {
		return ""
	}
	states := make([]any, len(findings))
	for i, f := range findings {
		states[i] = []any{f.ID(), versionOf(f.Entry), f.State == record.Differs}
	}
	return record.Sum(states)
}

// accountsFor reports whether the recorded entries stand as the resource's last write left
// them. The additions that do not hold were then changed by that write, and not by an edit.
func (m Memory) accountsFor(recorded []record.Entry, live map[string]any) bool {
	return m.Outdated != "" && m.hasSeenLastWrite(live) && m.Outdated == outdatedSum(check(recorded, live, nil))
}

// IsRecreated reports whether the object is known to be another than the one that the resource wrote.
func (r Resource) IsRecreated(live map[string]any) bool {
	return r.Memory.Written != "" && !r.Memory.hasSeenLastWrite(live)
}

// Remember returns the memory after a creation. Its only error is [ErrForgotten].
func (r Resource) Remember(sent, result map[string]any) (_ Memory, err error) {
	defer forgetOnPanic(&err)
	return r.remember(sent, result, nil), nil
}

// ErrForgotten means that a write is stored, but that there is no memory of what admission made of it. An empty memory hides nothing.
var ErrForgotten = errors.New("hooktrail failed while it read the answer to the write")

// forgetOnPanic is deferred once a write is stored: Terraform must hear of the write, whatever goes wrong. The panic's value could hold a secret.
func forgetOnPanic(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%w (%T)", ErrForgotten, cause)
	}
}

// remember explains every difference between the intent of a write and its result.
// Explained is what held before the write.
func (r Resource) remember(intent, result map[string]any, explained []record.Entry) (m Memory) {
	m.Written, _ = jsondiff.At(result, uidPath).(string)
	subject, root := record.SubjectOf(result), r.ownersOf(result)
	stored, _ := r.recordOf(result)
	recorded := check(stored.Entries, result, nil)
	m.Outdated = outdatedSum(recorded)
	recorded = slices.DeleteFunc(recorded, func(f record.Finding) bool { return f.State == record.Differs })
	kept := slices.DeleteFunc(check(explained, result, nil), func(f record.Finding) bool { return f.State == record.Differs })

	confirmed := make([]bool, len(recorded))
	for _, c := range dryrun.Between(intent, result).Changes {
		isDefault := r.isDefault(result, c)
		overlaps := func(f record.Finding) bool { return f.Op == c.Op && jsondiff.Overlap(f.Location, c.Location) }
		// An outdated record is not relied on: the recorder will take it for edited, and end removals.
		if i := slices.IndexFunc(recorded, func(f record.Finding) bool {
			return describes(f, c) && (f.Place != "") == c.IsRewrite() || isDefault && slices.Equal(f.Location, c.Location)
		}); i >= 0 && !subject.IsSecret() && (m.Outdated == "" || isDefault || recorded[i].By == record.Controller) {
			confirmed[i] = true
			continue
		}
		earlier := slices.IndexFunc(kept, overlaps)
		// A server-side apply leaves others' fields where they are, and does not thereby explain them.
		isOthers := r.Style != Typed && c.Op == record.Added && earlier < 0 && root.at(result, c.Location).others.Listed()
		if isDefault || isOthers || r.Style == Part && c.Op == record.Added {
			continue
		}
		if e, storable := r.entryOf(c, subject); storable {
			if earlier >= 0 {
				e.By, e.User = kept[earlier].By, kept[earlier].User
			}
			m.Entries = append(m.Entries, e)
		}
	}
	for i, f := range recorded {
		if confirmed[i] {
			continue
		}
		if m.Overruled == nil {
			m.Overruled = map[string]string{}
		}
		m.Overruled[f.ID()] = versionOf(f.Entry)
		if !hasID(m.Entries, f.ID()) {
			m.Configured = append(m.Configured, f.ID())
		}
	}
	r.Memory = m
	m.Unset = r.unsetAttributes(result)
	return m
}

func (r Resource) unsetAttributes(live map[string]any) []string {
	if r.Style != Typed {
		return nil
	}
	var ids []string
	for _, e := range r.Evidence(live).Entries {
		_, isScalar := record.ScalarText(jsondiff.At(live, e.Path))
		isAttribute := apitypes.RootOf(live).At(e.Path[:len(e.Path)-1]).Struct() != ""
		if isScalar && isAttribute && jsondiff.At(r.Configured, e.Path) == nil {
			ids = append(ids, e.ID())
		}
	}
	return ids
}

// NewlySet returns the entries of injections whose attributes the configuration has begun to set, to another value.
func (r Resource) NewlySet(entries []record.Entry) []record.Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e record.Entry) bool {
		value := jsondiff.At(r.Configured, e.Path)
		return value == nil || record.Sum(value) == e.Digest || !slices.Contains(r.Memory.Unset, e.ID())
	})
}

// describes reports whether a recorded entry says the same as a change.
func describes(f record.Finding, c *jsondiff.Change) bool {
	switch {
	case f.Op != c.Op || !slices.Equal(f.Location, c.Location):
		return false
	case c.Op == record.Reordered:
		e := c.Entry()
		return f.Digest == e.Digest && f.Was == e.Was
	}
	return c.Op == record.Added || f.Replaced(c.Before, nil)
}

// entryOf leaves out the digest of what a Secret's key was configured as, which
// state spells in another way. Of a write-only Secret it keeps no digest at all.
func (r Resource) entryOf(c *jsondiff.Change, subject record.Subject) (e record.Entry, storable bool) {
	// A part has no JSON of its prior state, and needs the digest to tell a new value from the old one.
	if e = c.Entry(); !record.IsSecretData(subject, c.Path) || r.Style == Part {
		return e, true
	}
	if e.Was = ""; r.WriteOnly {
		e.Digest, e.Seal = "", checkedSeal
	}
	return e, !r.WriteOnly || c.Op == record.Added
}
