package injection

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/record/overlay"
)

// version1Entries returns the entries from one source that an earlier release left in state. They stay in use until the resource's next write.
func (e *Explanation) version1Entries(by record.Source) []record.Entry {
	var entries []record.Entry
	applied, isConfigured := record.NewLocator(e.Resource.Applied), setOf(e.Resource.Memory.Configured)
	for _, entry := range e.Resource.Memory.Entries {
		if entry.By != by || isConfigured[entry.ID()] {
			continue
		}
		if entry.Seal != "" && !e.isSealIntact(e.withRecordedSeal(entry)) {
			entry = asEdited(entry)
		}
		// The entries about a Secret do not say what was replaced, and those releases took that from state.
		if _, sent := applied.Locate(entry.Path); entry.Was == "" && entry.Op != record.Added && sent != nil {
			entry.Was = record.WasSum(sent)
		}
		entries = append(entries, entry)
		if _, isRecorded := e.sources[entry.Path.String()]; !isRecorded {
			e.sources[entry.Path.String()] = Source{By: by, User: entry.User, Evidence: InMemory}
		}
	}
	return entries
}

// withRecordedSeal returns the entry with the seal under which its value was last seen. State had a placeholder for that.
func (e *Explanation) withRecordedSeal(entry record.Entry) record.Entry {
	entry.Seal = e.Resource.Memory.Secrets[entry.ID()].Seal
	return entry
}

// withoutVersion1 undoes what such entries say that admission did.
func (e *Explanation) withoutVersion1(object map[string]any) map[string]any {
	undone := e.withoutRecorded(object, e.version1Entries(record.Webhook), record.Webhook, overlay.Options{References: []map[string]any{e.Resource.Applied}})
	// They do not say where an element was added. One among the resource's own may have been moved there, so only those at the ends count.
	return jsondiff.Diff(e.Schema, undone, object).Edit(object, nil, func(c *jsondiff.Change, at jsondiff.Site) any {
		if c.IsAtomicList() {
			head, tail := c.Ends()
			elements := c.Elements()
			if len(elements) > len(head)+len(tail) && !slices.ContainsFunc(elements, func(c *jsondiff.Change) bool { return c.Op == record.Removed }) {
				return at.Value
			}
		}
		return c.Before
	})
}

// Version1 is what earlier releases kept in state beside the memory.
type Version1 struct {
	// Record holds the entries that explained the object when it was last read, and so confirms them.
	Record string `json:"record"`
	// Rewrites holds a digest of what admission made of each key of a partial resource, by attribute and key.
	Rewrites map[string]string `json:"rewrites"`
}

// rewrittenMaps are the places of those attributes. Rewrites of variables and taints take a dry run.
var rewrittenMaps = map[string][]string{
	"labels": {"metadata", "labels"}, "annotations": {"metadata", "annotations"}, "data": {"data"},
	"template_annotations": {"spec", "template", "metadata", "annotations"},
}

// WithVersion1 returns the memory with all that as further entries.
func (m Memory) WithVersion1(old Version1) Memory {
	var kept record.Record
	if json.Unmarshal([]byte(old.Record), &kept) != nil {
		kept.Entries = nil
	}
	for _, id := range slices.Sorted(maps.Keys(old.Rewrites)) {
		attribute, key, _ := strings.Cut(id, "/")
		entry := record.Entry{Op: record.Changed, By: record.Webhook, Evidence: record.Observed, Digest: old.Rewrites[id]}
		if entry.Digest == record.Sum(nil) {
			entry.Op = record.Removed
		}
		if entry.Path = record.FieldPath(slices.Concat(rewrittenMaps[attribute], []string{key})...); len(entry.Path) > 1 {
			kept.Entries = append(kept.Entries, entry)
		}
	}
	isKnown := map[string]bool{}
	for _, entry := range m.Entries {
		isKnown[entry.ID()] = true
	}
	m.Entries = append(slices.Clone(m.Entries), slices.DeleteFunc(kept.Entries, func(entry record.Entry) bool { return isKnown[entry.ID()] })...)
	return m
}
