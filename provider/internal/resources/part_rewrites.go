package resources

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/provider/internal/typed"
	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/record/ownership"
)

// These resources can neither mark their writes nor read the record, so the
// relay notes for itself what admission made of the keys that it applied.

func rewriteID(attribute, key string) string { return attribute + "/" + key }

// sumAt digests a map's value for a key, or the lack of one.
func sumAt(entries map[string]cty.Value, key string) string {
	if value, found := entries[key]; found {
		return record.Sum(typed.Text(value))
	}
	return record.Sum(nil)
}

// maps returns the attributes that are maps.
func (p part) maps(state cty.Value) []string {
	var attributes []string
	for attribute := range p.fields {
		if state.GetAttr(attribute).Type().IsMapType() {
			attributes = append(attributes, attribute)
		}
	}
	return attributes
}

// rewrites returns [note.Rewrites] for an apply's result. A key counts only while
// the apply's manager owns it: any client that changed it since would have taken it.
func (p part) rewrites(c *call, result, planned cty.Value) map[string]string {
	var rewrites map[string]string
	var managers []ownership.Manager
	for _, attribute := range p.maps(planned) {
		sent, got := typed.Entries(planned.GetAttr(attribute)), typed.Entries(result.GetAttr(attribute))
		for key := range sent {
			if sumAt(sent, key) == sumAt(got, key) {
				continue
			}
			if rewrites == nil {
				object, _ := c.wholeObject(p.subject(planned)) // Unread, it has no managers, and nothing is hidden.
				rewrites, managers = map[string]string{}, ownership.Managers(object)
			}
			if slices.ContainsFunc(managers, func(m ownership.Manager) bool {
				return m.Name == typed.Text(result.GetAttr("field_manager")) && listsKey(m.Fields, p.fields[attribute], key)
			}) {
				rewrites[rewriteID(attribute, key)] = sumAt(got, key)
			}
		}
	}
	return rewrites
}

// listsKey reports whether a fieldsV1 tree has the key in a map of that name.
func listsKey(set map[string]any, field, key string) bool {
	for member, value := range set {
		if nested, _ := value.(map[string]any); member == "f:"+field && nested["f:"+key] != nil || listsKey(nested, field, key) {
			return true
		}
	}
	return false
}

// withoutRewrites returns the state with the sent value for each key that still is as admission left it.
func (p part) withoutRewrites(c *call, state, sent cty.Value, rewrites map[string]string) cty.Value {
	for _, attribute := range p.maps(state) {
		live := typed.Entries(state.GetAttr(attribute))
		for key, value := range typed.Entries(sent.GetAttr(attribute)) {
			if rewrites[rewriteID(attribute, key)] != sumAt(live, key) {
				continue
			}
			entry := record.Entry{Path: record.FieldPath(attribute, key), Op: record.Changed, By: record.Webhook}
			if _, found := live[key]; !found {
				entry.Op = record.Removed
			}
			c.tally.add(p.subject(state), []record.Finding{{Entry: entry}})
			live[key] = value
			state = typed.With(state, attribute, cty.MapVal(live))
		}
	}
	return state
}
