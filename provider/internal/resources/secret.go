package resources

import (
	"slices"

	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/record/ownership"
)

// A record cannot vouch for a Secret's values, so an edit that the recorder
// missed has to be noticed in other ways.

// watchSecrets marks the sealed findings whose value has changed unexplained
// since it was last seen, and returns what to remember.
func watchSecrets(o observation, seen map[string]sighting) map[string]sighting {
	var sightings map[string]sighting
	locator := record.NewLocator(o.object)
	for i, f := range o.findings {
		if f.State != record.Sealed {
			continue
		}
		_, value := locator.Locate(f.Path)
		now := sighting{Seal: f.Seal, Sum: record.Sum(value)}
		// A new seal vouches for a new injection, but not for what a rewrite was made from.
		if last, known := seen[f.ID()]; known && last.Sum != now.Sum && (last.Seal == now.Seal || f.Op == record.Changed) {
			o.findings[i].State, now = record.Differs, last
		}
		if sightings == nil {
			sightings = map[string]sighting{}
		}
		sightings[f.ID()] = now
	}
	return sightings
}

// withoutOvertaken drops the sealed entries whose keys others own. It serves
// kubernetes_manifest, which has no private state to remember values in.
func (c *call) withoutOvertaken(entries []record.Entry, subject record.Subject, manager string) []record.Entry {
	isSealed := func(e record.Entry) bool { return e.Seal != "" }
	if !slices.ContainsFunc(entries, isSealed) {
		return entries
	}
	whole, err := c.wholeObject(subject)
	managers := ownership.Managers(whole)
	return slices.DeleteFunc(entries, func(e record.Entry) bool {
		return isSealed(e) && (err != nil || ownership.Overtaken(e, managers, func(name string) bool { return name == manager }))
	})
}
