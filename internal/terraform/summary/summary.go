// Package summary collects what a run hid, what its updates will change, and who
// caused the drift that remains. It holds paths and names, never a value.
package summary

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/hooktrail/hooktrail/record"
)

// Version is that of the JSON form. Fields may be added to it.
const Version = 1

// Summary is the JSON form.
type Summary struct {
	Version int `json:"version"`
	// Filtered is false if no Kubernetes or Helm provider was used behind hooktrail.
	Filtered bool `json:"filtered"`
	// HiddenFields counts the hidden paths of all resources.
	HiddenFields int        `json:"hiddenFields"`
	Resources    []Resource `json:"resources"`
	// PlansToWrap names the saved plans that must not be applied without hooktrail, as Terraform's -out did.
	PlansToWrap []string `json:"plansToWrap,omitempty"`
}

// ID tells resources apart, as far as a provider can.
type ID struct {
	Type   string         `json:"type"`
	Object record.Subject `json:"object"`
	// Cluster digests the API server's address.
	Cluster string `json:"cluster"`
	// Release is the namespace and name of the Helm release that the object belongs to.
	Release string `json:"release,omitempty"`
}

// Resource is one that has something to report.
type Resource struct {
	// Address is empty unless exactly one resource in state has this type and object.
	Address string `json:"address,omitempty"`
	ID
	Hidden  []Hidden `json:"hidden"`
	Updates []Update `json:"updates"`
	Drift   []Drift  `json:"drift"`
	// Unfiltered says why Terraform saw the resource as the provider reports it.
	Unfiltered string `json:"unfiltered,omitempty"`
}

// Hidden is a change that was kept out of Terraform's sight.
type Hidden struct {
	Path string        `json:"path"`
	Op   record.Op     `json:"op"`
	By   record.Source `json:"by"`
	// User names the controller, if the record does.
	User     string   `json:"user,omitempty"`
	Evidence Evidence `json:"evidence"`
}

// Evidence says why a change was hidden.
type Evidence string

// The kinds of evidence.
const (
	// Record is an entry of the object's record.
	Record Evidence = "record"
	// State is what admission did to hooktrail's own write.
	State Evidence = "state"
	// DryRun is admission's answer during this run.
	DryRun Evidence = "dry-run"
	// Rule needs no write to have been seen: a known field manager, the control plane's own field, or an equal quantity.
	Rule Evidence = "rule"
	// Accepted is an entry of the file that --accept writes.
	Accepted Evidence = "accepted"
)

// Update is a change to an injection that an update makes, and that the plan's diff does not show.
type Update struct {
	Path string    `json:"path"`
	Op   record.Op `json:"op"`
}

// WholeObject is the path of the [Drift] of an object that was deleted.
const WholeObject = "(object)"

// Drift is a value that another client has set. One without managers was removed.
type Drift struct {
	Path     string   `json:"path"`
	Managers []string `json:"managers"`
}

// Collector gathers a run's findings, each path once. Its zero value is ready for concurrent use.
type Collector struct {
	mutex       sync.Mutex
	filtered    bool
	plansToWrap []string
	resources   map[ID]Resource
}

// SetFiltered notes that a provider was used.
func (c *Collector) SetFiltered() { c.Merge(Summary{Filtered: true}) }

// Add returns the hidden paths that it did not have yet.
func (c *Collector) Add(found Resource) (newlyHidden []Hidden) {
	if len(found.Hidden)+len(found.Updates)+len(found.Drift) == 0 && found.Unfiltered == "" {
		return nil
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.resources == nil {
		c.resources = map[ID]Resource{}
	}
	had := c.resources[found.ID]
	all := Resource{ID: found.ID, Address: cmp.Or(had.Address, found.Address), Unfiltered: cmp.Or(had.Unfiltered, found.Unfiltered)}
	all.Hidden, newlyHidden = union(had.Hidden, found.Hidden, func(h Hidden) string { return h.Path })
	all.Updates, _ = union(had.Updates, found.Updates, func(u Update) string { return u.Path })
	all.Drift, _ = union(had.Drift, found.Drift, func(d Drift) string { return d.Path })
	c.resources[found.ID] = all
	return newlyHidden
}

// union is sorted by path. Of two items with one path, the earlier stays.
func union[T any](had, more []T, pathOf func(T) string) (all, added []T) {
	all, known := append([]T{}, had...), map[string]bool{}
	for _, item := range had {
		known[pathOf(item)] = true
	}
	for _, item := range more {
		if !known[pathOf(item)] {
			known[pathOf(item)], all, added = true, append(all, item), append(added, item)
		}
	}
	slices.SortFunc(all, func(a, b T) int { return cmp.Compare(pathOf(a), pathOf(b)) })
	return all, added
}

// Merge adds the findings of another process.
func (c *Collector) Merge(other Summary) {
	for _, r := range other.Resources {
		c.Add(r)
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.filtered = c.filtered || other.Filtered
	c.plansToWrap, _ = union(c.plansToWrap, other.PlansToWrap, func(name string) string { return name })
}

// Summary returns the findings, sorted by object.
func (c *Collector) Summary() Summary {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	s := Summary{Version: Version, Filtered: c.filtered, Resources: slices.AppendSeq([]Resource{}, maps.Values(c.resources))}
	s.PlansToWrap = append(s.PlansToWrap, c.plansToWrap...)
	slices.SortFunc(s.Resources, func(a, b Resource) int {
		return cmp.Or(cmp.Compare(a.Object.String(), b.Object.String()), cmp.Compare(a.Type, b.Type),
			cmp.Compare(a.Object.APIVersion, b.Object.APIVersion), cmp.Compare(a.Cluster, b.Cluster), cmp.Compare(a.Release, b.Release))
	})
	for _, r := range s.Resources {
		s.HiddenFields += len(r.Hidden)
	}
	return s
}
