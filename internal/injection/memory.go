package injection

import (
	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/hooktrail/hooktrail/internal/dryrun"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/record/overlay"
)

// Memory is what a resource keeps of its last write. It is stored in Terraform's private state, so later releases must keep reading it.
type Memory struct {
	// Version is [memoryVersion], or 0 if an earlier release wrote the memory.
	Version int `json:"version,omitempty"`
	// Written is the UID of the object, if the rest comes from the answer to that write.
	Written string `json:"written,omitempty"`
	Pair
	// Configured lists the IDs of the recorded entries that [Resource.TakenOver] found after that write. They hide nothing.
	Configured []string `json:"configured,omitempty"`
	// Unset lists the IDs of injections in attributes that the configuration left unset. The state of a typed
	// resource shows those as false, 0, "" or their default, so a plan misses it when they are set to that.
	Unset []string `json:"unset,omitempty"`
	// Secrets holds what was last seen under each sealed entry of the record, by ID.
	Secrets map[string]Sighting `json:"secrets,omitempty"`
	// Entries is what earlier releases kept in place of the pair.
	Entries []record.Entry `json:"entries,omitempty"`
}

const memoryVersion = 2

// Pair is what was sent and what was stored, for the subtrees in which the two differ. A Secret's values are masked.
type Pair struct {
	Sent   Tree `json:"sent,omitempty"`
	Stored Tree `json:"stored,omitempty"`
}

// Tree is a JSON object whose large integers survive decoding.
type Tree map[string]any

// UnmarshalJSON decodes numbers as the API machinery does.
func (t *Tree) UnmarshalJSON(text []byte) error { return kjson.Unmarshal(text, (*map[string]any)(t)) }

// IsEmpty reports whether the pair has no difference.
func (p Pair) IsEmpty() bool { return len(p.Sent)+len(p.Stored) == 0 }

func uidOf(object map[string]any) string {
	uid, _ := jsondiff.At(object, record.FieldPath("metadata", "uid")).(string)
	return uid
}

// IsRecreated reports whether the object is known to be another than the one that the resource wrote.
func (m Memory) IsRecreated(live map[string]any) bool {
	return m.Written != "" && m.Written != uidOf(live)
}

// isComplete reports whether the pair has all that admission made of the resource's last write to this object.
func (m Memory) isComplete(live map[string]any) bool {
	return m.Version == memoryVersion && m.Written == uidOf(live)
}

// Remember returns the memory after a write. Sent is the resource's own part of that
// write, without any injection that it kept, and kept are the changes that explained the object before.
func (r Resource) Remember(sent, result map[string]any, kept []*jsondiff.Change) Memory {
	sent = dryrun.Content(sent)
	stored, _ := r.recordOf(result)
	r.Memory, r.Explained = Memory{Version: memoryVersion, Written: uidOf(result)}, Pair{}
	r.Applied, r.MayBeUnapplied = sent, false

	// The record goes on describing what controllers do, so the pair is about admission alone.
	e := Explanation{Resource: r, Schema: r.SchemaOf(result), Live: result, Memory: r.Memory, sources: map[string]Source{}}
	content := dryrun.Content(result)
	admitted := e.withoutControllers(content, e.trustedEntries(content), overlay.Options{Intent: sent, References: []map[string]any{sent}})

	wasKept := make(map[string]bool, len(kept))
	for _, c := range kept {
		wasKept[c.ID] = true
	}
	owners, all := e.Owners().In(admitted), jsondiff.Diff(e.Schema, sent, admitted)
	// Both sides get the defaults, so that they are no differences.
	withDefaults := all.Edit(sent, sent, func(c *jsondiff.Change, at jsondiff.Site) any {
		if c.IsAtomicList() && c.Op == record.Changed {
			return jsondiff.WithDefaults(c.Schema, c.Before, c.After)
		}
		return at.Value
	})
	injected := all.Edit(withDefaults, withDefaults, func(c *jsondiff.Change, at jsondiff.Site) any {
		// A server-side apply leaves the fields of others where they are, and does not thereby explain them.
		isOthers := c.Op == record.Added && (r.IsPartial || !wasKept[c.ID] && owners.At(c.Location).Others.Listed())
		if isOthers || r.IsDefault(result, c) {
			return at.Value
		}
		return c.After
	})
	d := jsondiff.Diff(e.Schema, withDefaults, injected)
	e.Memory.Pair, e.Memory.Unset = r.masked(d, result), r.unsetAttributes(d)
	e.Memory.Configured = r.TakenOver(stored, withDefaults)
	return e.Memory
}

func (r Resource) unsetAttributes(d jsondiff.Delta) []string {
	var ids []string
	configured := record.NewLocator(r.Configured)
	for _, c := range d.Changes {
		_, isScalar := record.ScalarText(c.After)
		if _, value := configured.Locate(c.Path); isScalar && value == nil && c.IsField {
			ids = append(ids, idOf(c))
		}
	}
	return ids
}

// idOf returns the ID that an entry about the change would have.
func idOf(c *jsondiff.Change) string { return record.Entry{Path: c.Path, Op: c.Op}.ID() }

// NewlySet returns the hidden injections whose attributes the configuration has begun to set.
func (r Resource) NewlySet(hidden []Place) []Place {
	var set []Place
	wasUnset, configured := setOf(r.Memory.Unset), record.NewLocator(r.Configured)
	for _, place := range hidden {
		if _, value := configured.Locate(place.Path); value != nil && wasUnset[record.Entry{Path: place.Path, Op: place.Op}.ID()] {
			set = append(set, place)
		}
	}
	return set
}
