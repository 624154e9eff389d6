package update

import (
	"slices"
	"strings"

	"github.com/hooktrail/hooktrail/internal/dryrun"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/apitypes"
	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/record/overlay"
)

// draft is an update of one version of the object, before admission is asked.
type draft struct {
	Update
	live    map[string]any
	entries []record.Entry
	// unpadded is the live object without padding; see [Update.withoutPadding].
	unpadded map[string]any
	// visible is the live object without its injections, and injected leads from there back to it.
	visible  map[string]any
	injected jsondiff.Delta
	// before is the provider's JSON for the prior state, and body what a server-side apply starts from.
	before, body map[string]any
	// intent is the visible object as Terraform wants it.
	intent map[string]any
	// bare is the intent without the values that the provider makes up for injected fields.
	bare map[string]any

	// open are the injections that the configuration has not overruled.
	open []*injection
	// takenOver are the additions that it now sets, and obsolete those that stood in for something that it has changed.
	takenOver, obsolete []*jsondiff.Change
}

// injection is one change between the visible and the live object.
type injection struct {
	*jsondiff.Change
	fit          jsondiff.Fit
	byController bool
	// isOthers is true if another manager owns it, so that no server-side apply can take it away.
	isOthers bool
	// isRewrite is true for an added element that admission seemed to make from a removed one.
	isRewrite bool
	// replacedDefault is the digest of the API server's default, if that is what was rewritten.
	replacedDefault string
	// stranded is true for an addition whose surroundings the configuration has changed.
	stranded bool
	// unwanted is true if it must go whatever admission says: it makes no sense without
	// those surroundings, or the configuration or the plan has spoken against it.
	unwanted bool
}

func (u Update) draft(live map[string]any, entries []record.Entry) (*draft, error) {
	d := &draft{Update: u, live: live, entries: entries, unpadded: live, visible: live}
	asInState := live
	var after map[string]any
	var findings []record.Finding
	if lost := u.lostSincePlan(entries); len(entries)+len(lost) > 0 {
		var err error
		if d.before, after, err = u.Render(); err != nil {
			return nil, err
		}
		d.before, after = apitypes.Canonical(d.before), apitypes.Canonical(after)
		findings = u.findings(entries, live, d.before)
		options := overlay.Options{References: []map[string]any{d.before}, Intent: apitypes.AsStored(d.before)}
		asInState = overlay.Undo(live, findings, options).Visible
		if err = checkLost(lost, asInState, d.before); err != nil {
			return nil, err
		}
		// A typed resource's state has the computed attributes that were injected. A manifest has only its own.
		if u.Style == Typed && !u.AsPlanned {
			options.Intent = nil
		}
		d.visible = overlay.Undo(live, findings, options).Visible
		d.unpadded, d.visible = u.withoutPadding(live, live, d.before), u.withoutPadding(d.visible, live, d.before)
	}
	explained := d.visible
	if u.Style == Manifest {
		d.visible = u.withoutStrays(d.visible)
	}
	d.injected = jsondiff.Between(d.visible, d.unpadded)

	if u.Style == Typed {
		var err error
		if d.intent, err = u.patched(d.visible, asInState, d.before, after); err != nil {
			return nil, err
		}
		d.intent = d.withOwnComputedValues(d.intent)
	} else {
		owners := u.ownersOf(live)
		d.body = asObject(owners.ownPart(apitypes.Canonical(u.Body), apitypes.Canonical(u.Configured), d.visible))
		d.intent = dryrun.InPlaceOf(live, asObject(owners.merged(d.visible, d.body)))
	}
	d.separateFillers()
	d.listInjections(findings, jsondiff.Between(d.visible, explained))
	return d, nil
}

// findings checks the entries. A rewrite of what Terraform does not send, a default, counts as an addition.
func (u Update) findings(entries []record.Entry, live, before map[string]any) []record.Finding {
	findings := check(entries, live, nil)
	for i, f := range findings {
		// The API server drops a false or "" before admission, which then seems to add the field.
		if sent := jsondiff.At(before, f.Path); u.Style == Manifest && f.Op == record.Added && apitypes.RootOf(live).At(f.Path).Drops(sent) && sent != nil {
			findings[i].Op, findings[i].Was = record.Changed, record.Sum(sent)
		}
		if f.Op != record.Changed || f.State != record.Matches || f.Was == "" || u.Style == Part {
			continue
		}
		holder := jsondiff.At(before, f.Path[:len(f.Path)-1])
		isSent := jsondiff.At(before, f.Path) != nil || holder == nil && slices.ContainsFunc(f.Path, isUnkeyed)
		if !isSent || u.isDefault(live, &jsondiff.Change{Path: f.Path, Op: f.Op, Shared: len(f.Path)}) {
			findings[i].Op = record.Added
		}
	}
	return withoutReplacedRemovals(findings, before)
}

// withoutReplacedRemovals leaves out the removal of an element that state no longer has, from a list whose additions the
// refresh has hidden. It would make those look like rewrites of somebody's element, which go, though the plan did not show that.
//
//	configured   [c1, a]       admission removes c1 and adds i; a person adds c2
//	live         [i, a, c2]
//	state        [a, c2]       the refresh took c2 for an edit of c1
func withoutReplacedRemovals(findings []record.Finding, state map[string]any) []record.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(removal record.Finding) bool {
		if removal.Op != record.Removed || !removal.Path.Last().IsElement() {
			return false
		}
		path := removal.Path[:len(removal.Path)-1]
		list, _ := jsondiff.At(state, path).([]any)
		isShown := func(f record.Finding) bool {
			isInList := len(f.Path) == len(removal.Path) && jsondiff.HasPrefix(f.Path, path)
			return isInList && f.Op == record.Added && f.State != record.Differs && jsondiff.At(state, f.Path) != nil
		}
		return list != nil && !slices.ContainsFunc(list, func(element any) bool { return removal.Replaced(element, nil) }) && !slices.ContainsFunc(findings, isShown)
	})
}

func isUnkeyed(step record.Step) bool { return step.Key == record.ByContent }

// withoutStrays removes from a manifest's object the additions that nobody owns and nothing explains, where
// the plan shows their removal. They are the work of a webhook that has since changed or gone.
func (u Update) withoutStrays(visible map[string]any) map[string]any {
	root, kind := u.ownersOf(visible), apitypes.RootOf(visible)
	beyondBody := dryrun.Between(u.Body, visible)
	strays := slices.DeleteFunc(u.injectionsIn(visible, beyondBody), func(c *jsondiff.Change) bool {
		holder := c.Path[:len(c.Path)-1]
		return c.Op != record.Added || c.Shared < len(holder) || kind.At(holder).Struct() != "" || !u.isCompared(c.Path) || !root.at(visible, c.Location).nobody()
	})
	if len(strays) == 0 {
		return visible
	}
	return dryrun.InPlaceOf(visible, beyondBody.Onto(dryrun.Content(u.Body), func(c *jsondiff.Change, _ jsondiff.Site) jsondiff.Action { return layIf(!slices.Contains(strays, c)) }))
}

// isCompared reports whether a manifest's plan shows the removal of an addition at the path.
func (u Update) isCompared(addition record.Path) bool {
	return jsondiff.At(u.Configured, addition[:len(addition)-1]) != nil &&
		!slices.ContainsFunc(u.Uncompared, func(path record.Path) bool { return jsondiff.HasPrefix(addition, path) })
}

// separateFillers tells what the configuration sets from what the provider puts into
// an unset attribute: false, a default of its own, or the value that it last read.
func (d *draft) separateFillers() {
	configured := d.injected.Sites(d.Configured)
	isFiller := func(c *jsondiff.Change, site jsondiff.Site) bool {
		return d.Style == Typed && c.Op == record.Added && site.Fit == jsondiff.Overridden && configured[c].Fit != jsondiff.Overridden
	}
	d.bare = d.injected.Onto(d.intent, func(c *jsondiff.Change, site jsondiff.Site) jsondiff.Action {
		if isFiller(c, site) {
			return jsondiff.Clear
		}
		if c.Op == record.Added && site.Fit == jsondiff.Overridden {
			d.takenOver = append(d.takenOver, c)
		}
		return jsondiff.Skip
	})
	// State will have the provider's own default, so the memory must know that as rewritten.
	d.intent = d.injected.Onto(d.intent, func(c *jsondiff.Change, site jsondiff.Site) jsondiff.Action {
		if isFiller(c, site) && (c.Path.Last().IsElement() || d.Computed != nil && d.Computed(c.Path.FieldNames()) || jsondiff.Alike(jsondiff.At(d.intent, c.Path), c.After)) {
			return jsondiff.Clear
		}
		return jsondiff.Skip
	})
}

func (d *draft) listInjections(findings []record.Finding, strays jsondiff.Delta) {
	sites, root := d.injected.Sites(d.bare), d.ownersOf(d.live)
	newlySet := d.NewlySet(d.entries)
	var undoneRemovals []*jsondiff.Change
	for _, c := range d.injected.Changes {
		if c.Op == record.Removed && !c.Path.Last().IsElement() && sites[c].Fit >= jsondiff.Overridden {
			undoneRemovals = append(undoneRemovals, c)
		}
	}
	for _, c := range d.injected.Changes {
		if sites[c].Fit == jsondiff.Void && c.Op == record.Added && sites[c].Slot != "" {
			d.obsolete = append(d.obsolete, c)
		}
		if sites[c].Fit >= jsondiff.Overridden {
			continue
		}
		in := &injection{Change: c, fit: sites[c].Fit}
		in.isOthers = d.Style != Typed && c.Op == record.Added && root.at(d.live, c.Location).others.Listed()
		for _, f := range findings {
			if f.State == record.Differs || !covers(f, c) {
				continue
			}
			if in.byController = f.By == record.Controller; f.Op == record.Added {
				in.replacedDefault, in.isRewrite = f.Was, f.Place != ""
			}
		}
		if c.Op == record.Added {
			holder := c.Path[:c.Shared]
			in.stranded = in.fit == jsondiff.Orphaned || slices.ContainsFunc(undoneRemovals, func(removal *jsondiff.Change) bool {
				return slices.Equal(removal.Path[:min(removal.Shared, len(removal.Path)-1)], holder)
			})
			in.unwanted = in.stranded && !hasIndependentFields(apitypes.RootOf(d.live).At(holder).Struct())
		}
		in.unwanted = in.unwanted || slices.ContainsFunc(strays.Changes, func(stray *jsondiff.Change) bool { return stray.Slot == c.Slot }) ||
			slices.ContainsFunc(newlySet, func(e record.Entry) bool { return slices.Equal(e.Path, c.Path) })
		d.open = append(d.open, in)
	}
}

// hasIndependentFields reports whether a field of the Go type means something
// without the others. A probe's timeout does not, nor a variable's valueFrom beside a value.
func hasIndependentFields(goType string) bool {
	return goType == "" || strings.HasSuffix(goType, "Spec") || strings.HasSuffix(goType, "SecurityContext") ||
		slices.Contains([]string{"ObjectMeta", "Container", "ResourceRequirements", "Capabilities", "Affinity", "PodDNSConfig"}, goType)
}

// with returns the bare intent with the selected injections laid on.
func (d *draft) with(selected func(*injection) bool) map[string]any { return d.layOn(d.bare, selected) }

func (d *draft) layOn(target map[string]any, selected func(*injection) bool) map[string]any {
	laid := map[*jsondiff.Change]bool{}
	for _, in := range d.open {
		laid[in.Change] = selected(in)
	}
	return d.injected.Onto(target, func(c *jsondiff.Change, _ jsondiff.Site) jsondiff.Action { return layIf(laid[c]) })
}

// keptByDefault reports whether an injection stays if admission says nothing about it.
func (in *injection) keptByDefault() bool {
	return !in.unwanted && (in.fit != jsondiff.InEdited || in.Op == record.Added)
}
