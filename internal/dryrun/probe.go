package dryrun

import (
	"regexp"
	"slices"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

// Probe is one dry run, read for what it says about the changes of one delta.
// A nil probe got no answer, and makes nothing.
type Probe struct {
	Sent, Answer map[string]any
	// Made is what admission and defaults did to the object that was sent.
	Made   jsondiff.Delta
	bySlot map[jsondiff.Slot]*jsondiff.Change
	sites  map[*jsondiff.Change]jsondiff.Site
}

// NewProbe reads the answer to an object that was sent without some of the asked changes.
func NewProbe(asked jsondiff.Delta, sent, answer map[string]any) *Probe {
	p := &Probe{Sent: sent, Answer: answer, Made: Between(sent, answer), bySlot: map[jsondiff.Slot]*jsondiff.Change{}, sites: asked.Sites(sent)}
	for _, c := range p.Made.Changes {
		p.bySlot[c.Slot] = c
	}
	return p
}

// At returns the change that the dry run made in a place of the object that was sent, or nil.
func (p *Probe) At(slot jsondiff.Slot) *jsondiff.Change { return p.bySlot[slot] }

// Counterpart returns what the dry run did in the place of a change, if it did the same kind of thing.
func (p *Probe) Counterpart(c *jsondiff.Change) *jsondiff.Change {
	if p == nil {
		return nil
	}
	made := p.bySlot[p.sites[c].Slot]
	if made == nil || (made.After == nil) != (c.After == nil) || (made.Op == record.Reordered) != (c.Op == record.Reordered) {
		return nil
	}
	return made
}

// Successor returns the element that the dry run added in place of one without a key, such as --id=b for --id=a, or nil.
func (p *Probe) Successor(c *jsondiff.Change) *jsondiff.Change {
	if p == nil || c.Op != record.Added || !c.Path.Last().IsElement() {
		return nil
	}
	asked := map[jsondiff.Slot]bool{}
	for _, site := range p.sites {
		asked[site.Slot] = true
	}
	for _, made := range p.Made.Changes {
		isBeside := made.Op == record.Added && slices.Equal(made.Path[:len(made.Path)-1], c.Path[:len(c.Path)-1])
		if isBeside && !asked[made.Slot] && jsondiff.IsVersionOf(c.After, made.After) {
			return made
		}
	}
	return nil
}

// Repeats reports whether the dry run made the very same change.
func (p *Probe) Repeats(c *jsondiff.Change) bool {
	made := p.Counterpart(c)
	if made != nil && c.Op == record.Reordered {
		return made.Entry().Digest == c.Entry().Digest
	}
	return made != nil && jsondiff.Alike(made.After, c.After)
}

// RepeatsButForBlanks reports whether an added element has, beyond what the dry run gave it, only fields
// that are false or empty. Plain Terraform adds those when ignore_changes has it send the element back.
func (p *Probe) RepeatsButForBlanks(c *jsondiff.Change) bool {
	made := p.Counterpart(c)
	return made != nil && c.Op == record.Added && jsondiff.Covers(c.After, made.After) && record.LooseSum(c.After) == record.LooseSum(made.After)
}

// DiffersOnlyByChance reports whether two answers differ from the live value only
// in what admission makes anew on every call, such as an identifier or the time.
//
//	live {image: v1, id: a}  answers {image: v1, id: b} {image: v1, id: c}  yes
//	live {image: v1, id: a}  answers {image: v2, id: b} {image: v2, id: c}  no
func DiffersOnlyByChance(live any, first, second *jsondiff.Change) bool {
	if first == nil || second == nil {
		return false
	}
	boxed := func(value any) map[string]any { return map[string]any{"value": value} }
	varying := jsondiff.Between(boxed(first.After), boxed(second.After))
	for _, c := range jsondiff.Between(boxed(first.After), boxed(live)).Changes {
		if !isAmong(c, varying.Changes) && !differsInTime(c.Before, c.After) {
			return false
		}
	}
	return true
}

// isAmong reports whether one of the others, which start from the same tree, touches the same value.
func isAmong(c *jsondiff.Change, others []*jsondiff.Change) bool {
	for _, other := range others {
		// Two new versions of an element without a key have nothing in common but their list.
		sameList := c.Op == record.Added && other.Op == record.Added && c.Path.Last().IsElement() &&
			len(c.Path) == len(other.Path) && jsondiff.Overlap(c.Path[:len(c.Path)-1], other.Path)
		if c.Slot == other.Slot || sameList {
			return true
		}
	}
	return false
}

// moment matches a time of day with its date, or a Unix time. Two calls within a second give the same one.
var moment = regexp.MustCompile(`\d{4}-\d\d-\d\d[T _]\d\d[:.-]?\d\d[:.-]?\d\d(\.\d+)?|^[12]\d{9}(\d{3})?$`)

func differsInTime(a, b any) bool {
	first, _ := record.ScalarText(a)
	second, _ := record.ScalarText(b)
	return moment.MatchString(first) && moment.ReplaceAllString(first, "\x00") == moment.ReplaceAllString(second, "\x00")
}
