package kubernetes

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/manifest"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/typed"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/update"
	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/record/overlay"
)

// A part shows only its own keys, so all that there is to hide is what admission or a controller made of those.

func rewriteID(attribute, key string) string { return attribute + "/" + key }

// byKey returns the values of a map, or the blocks of a list by their names.
func byKey(value cty.Value) map[string]cty.Value {
	if value.Type().IsMapType() {
		return typed.Entries(value)
	}
	blocks := map[string]cty.Value{}
	for _, block := range typed.Blocks(value) {
		blocks[blockKey(block)] = block
	}
	return blocks
}

func blockKey(block cty.Value) string {
	if block.Type().HasAttribute("name") {
		return typed.Text(block.GetAttr("name"))
	}
	return typed.Text(block.GetAttr("key"))
}

// sumAt digests the value for a key, or the lack of one.
func sumAt(entries map[string]cty.Value, key string) string {
	value, found := entries[key]
	switch {
	case !found:
		return record.Sum(nil)
	case value.Type() == cty.String:
		return record.Sum(typed.Text(value))
	}
	return record.LooseSum(manifest.Object(value))
}

// rewrites returns [note.Rewrites] for an apply's result: the keys that came back changed, and for which an entry holds.
func (p part) rewrites(entries []record.Entry, result, planned cty.Value) map[string]string {
	rewrites := map[string]string{}
	for attribute := range p.fields {
		sent, got := byKey(planned.GetAttr(attribute)), byKey(result.GetAttr(attribute))
		for key := range sent {
			isAboutKey := func(e record.Entry) bool { return leadsThrough(e.Path, key) }
			if sumAt(sent, key) != sumAt(got, key) && slices.ContainsFunc(entries, isAboutKey) {
				rewrites[rewriteID(attribute, key)] = sumAt(got, key)
			}
		}
	}
	return rewrites
}

func leadsThrough(path record.Path, key string) bool {
	return slices.ContainsFunc(path, func(step record.Step) bool { return step.Field == key || step.Value == key })
}

// withoutRecorded returns the state with the sent value for each key whose change the evidence explains, and the note that goes with it.
func (p part) withoutRecorded(c *call, r update.Resource, live map[string]any, state, sent cty.Value, n note) (cty.Value, note) {
	r.Applied = p.body(sent, live)
	evidence := r.Evidence(live)
	n.Memory = evidence.Memory
	n.setEntries(record.SubjectOf(live), slices.DeleteFunc(slices.Clone(evidence.Entries), func(e record.Entry) bool {
		return e.By != record.Controller || record.IsSecretData(record.SubjectOf(live), e.Path)
	}))
	lifted := update.Hide(evidence.Entries, live, overlay.Options{Intent: r.Applied, References: []map[string]any{r.Applied}})
	if n.Hides = len(lifted.Hidden) > 0; !n.Hides {
		return state, n
	}
	c.hid(record.SubjectOf(live), lifted.Hidden, evidence.BasisOf)
	remaining, rewrites := jsondiff.Diff(r.Applied, lifted.Visible), map[string]string{}
	isExplained := func(key string) bool {
		return slices.ContainsFunc(lifted.Hidden, func(f record.Finding) bool { return leadsThrough(f.Path, key) }) &&
			!slices.ContainsFunc(remaining, func(c jsondiff.Change) bool { return leadsThrough(c.Path, key) })
	}
	for attribute := range p.fields {
		wanted, got := byKey(sent.GetAttr(attribute)), byKey(state.GetAttr(attribute))
		for key := range wanted {
			if sumAt(wanted, key) != sumAt(got, key) && isExplained(key) {
				rewrites[rewriteID(attribute, key)] = sumAt(got, key)
			}
		}
	}
	if p.kind == "Node" {
		own := slices.DeleteFunc(typed.Blocks(state.GetAttr("taint")), func(block cty.Value) bool {
			_, isWanted := byKey(sent.GetAttr("taint"))[blockKey(block)]
			return !isWanted && isExplained(blockKey(block))
		})
		if len(own) > 0 {
			state = typed.With(state, "taint", cty.ListVal(own))
		}
	}
	return p.withoutRewrites(state, sent, rewrites), n
}

// withoutRewrites returns the state with the sent value for each key that still is as admission left it.
func (p part) withoutRewrites(state, sent cty.Value, rewrites map[string]string) cty.Value {
	for attribute := range p.fields {
		live := byKey(state.GetAttr(attribute))
		restored := map[string]cty.Value{}
		for key, value := range byKey(sent.GetAttr(attribute)) {
			if rewrites[rewriteID(attribute, key)] == sumAt(live, key) {
				live[key], restored[key] = value, value
			}
		}
		switch {
		case len(restored) == 0:
		case state.GetAttr(attribute).Type().IsMapType():
			state = typed.With(state, attribute, cty.MapVal(live))
		default:
			state = typed.With(state, attribute, withBlocks(state.GetAttr(attribute), sent.GetAttr(attribute), restored))
		}
	}
	return state
}

// withBlocks puts the restored blocks into a list, each in the place that it has in sent.
func withBlocks(list, sent cty.Value, restored map[string]cty.Value) cty.Value {
	isRestored := func(block cty.Value) bool {
		_, found := restored[blockKey(block)]
		return found
	}
	blocks := slices.DeleteFunc(typed.Blocks(list), isRestored)
	for i, block := range typed.Blocks(sent) {
		if isRestored(block) {
			blocks = slices.Insert(blocks, min(i, len(blocks)), block)
		}
	}
	return cty.ListVal(blocks)
}
