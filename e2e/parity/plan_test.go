package parity

import (
	"context"
	"maps"
	"slices"
	"strings"
)

const (
	planFile  = "saved.tfplan"
	unknown   = "(known after apply)"
	unchanged = "no change"
)

// plan holds what a plan changes, by the address of the resource or output.
type plan map[string]change

type change struct {
	// action is what Terraform calls it, such as "update" or "delete,create".
	action string
	// paths are those whose value changes.
	paths         []string
	before, after leaves
}

// shownChange is a change in the output of `show -json`.
type shownChange struct {
	Actions       []string
	Before, After any
	AfterUnknown  any `json:"after_unknown"`
}

type shownPlan struct {
	ResourceChanges []struct {
		Address string
		Change  shownChange
	} `json:"resource_changes"`
	OutputChanges map[string]shownChange `json:"output_changes"`
}

func (s *side) readPlan(ctx context.Context) error {
	content, err := output(ctx, s.workspace, "show", "-json", planFile)
	if err != nil {
		return err
	}
	shown, err := decode[shownPlan](content)
	if err != nil {
		return err
	}
	s.plan = plan{}
	for _, resource := range shown.ResourceChanges {
		s.plan[resource.Address] = resource.Change.flatten(s.aliases)
	}
	for name, output := range shown.OutputChanges {
		s.plan["output."+name] = output.flatten(s.aliases)
	}
	maps.DeleteFunc(s.plan, func(_ string, c change) bool { return c.action == "no-op" })
	return nil
}

func (s shownChange) flatten(aliases *aliases) change {
	c := change{action: strings.Join(s.Actions, ","), before: aliases.flatten(s.Before), after: aliases.flatten(s.After)}
	walk("", s.AfterUnknown, func(path string, value any) {
		if value == true {
			c.after[path] = unknown
		}
	})
	c.paths = differingPaths(c.before, c.after)
	return c
}

// touches tells whether the change shows the path, by itself or as part of an unknown value.
func (c change) touches(path string) bool {
	return slices.ContainsFunc(c.paths, func(changed string) bool {
		return changed == path || c.after[changed] == unknown && within(path, changed)
	})
}

func (c change) describe(path string) string {
	if !slices.Contains(c.paths, path) {
		return unchanged
	}
	return c.before.at(path) + " -> " + c.after.at(path)
}

func (c change) describeAction() string {
	if c.action == "" {
		return unchanged
	}
	return c.action
}

// repairsVersion tells whether a path changes because of the repair resource-version.
func (c change) repairsVersion(path string) bool {
	return c.action == "update" && c.after[path] == unknown &&
		(path == "metadata[0].resource_version" || path == "metadata[0].generation")
}

// repairsShift tells whether a path is unknown because a manifest's list has another element in its position now.
// The provider alone would give that element the defaults of the earlier one.
func (c change) repairsShift(path string) bool {
	element := path[:strings.LastIndex(path, "]")+1]
	return strings.HasPrefix(element, "object.") && c.after[path] == unknown && slices.Contains(c.paths, element+".name")
}

// excess returns what the wrapped plan shows and the plain one does not, and the known values that they plan differently.
func excess(plain, wrapped plan) []difference {
	var differences []difference
	for _, address := range slices.Sorted(maps.Keys(wrapped)) {
		p, w := plain[address], wrapped[address]
		if p.action != w.action {
			differences = append(differences, difference{"plan of " + address, "(action)", p.describeAction(), w.action})
		}
		for _, path := range w.paths {
			plannedOtherwise := slices.Contains(p.paths, path) && p.after[path] != unknown && p.after[path] != w.after[path]
			if (!p.touches(path) || plannedOtherwise) && !w.repairsVersion(path) && !w.repairsShift(path) {
				differences = append(differences, difference{"plan of " + address, path, p.describe(path), w.describe(path)})
			}
		}
	}
	return differences
}

// hiddenEdits returns what the plain plan shows since the hand edits, and the wrapped one does not.
func hiddenEdits(plainBefore, plain, wrapped plan) []difference {
	var differences []difference
	for _, address := range slices.Sorted(maps.Keys(plain)) {
		before, p, w := plainBefore[address], plain[address], wrapped[address]
		if before.action == "" && w.action == "" {
			differences = append(differences, difference{"plan of " + address, "(action)", p.action, unchanged})
		}
		for _, path := range p.paths {
			if p.describe(path) != before.describe(path) && !w.touches(path) {
				differences = append(differences, difference{"plan of " + address, path, p.describe(path), unchanged})
			}
		}
	}
	return differences
}
