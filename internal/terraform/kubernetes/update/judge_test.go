package update_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

// admitted returns what the webhooks make of an object.
func (h *history) admitted(object map[string]any, isCreation bool) map[string]any {
	object = clone(object)
	for _, hook := range h.webhooks {
		if isCreation || !hook.onlyOnCreation {
			hook.edit(object)
		}
	}
	return object
}

// mustShowHandEdits allows an empty plan only if Terraform or admission could have made each value.
func (h *history) mustShowHandEdits(t *rapid.T) {
	if h.plan() {
		return
	}
	mustBeKnown := func(what string, valueIn func(map[string]any) string) {
		isSame := func(version map[string]any) bool { return valueIn(version) == valueIn(h.stored) }
		if !slices.ContainsFunc(h.versions, isSame) && !isSame(h.config) && !isSame(h.admitted(h.config, true)) && !isSame(h.admitted(h.config, false)) {
			t.Fatalf("%s was edited by hand, and is hidden:\nlive   %s\nstate  %s\nmemory %s", what, text(h.stored), text(h.state), text(h.memory))
		}
	}
	for _, s := range h.sites {
		if h.family == manifest && h.noDryRuns && valueAt(h.config, s.path) == nil {
			continue // See [terraform.compared].
		}
		if s.isAtomic {
			mustBeKnown(s.path, s.text)
		}
		for _, key := range allKeys {
			if !s.isAtomic && (h.family != partial || s.items(h.config)[key] != "") {
				mustBeKnown(s.path+" "+key, func(object map[string]any) string { return s.items(object)[key] })
			}
		}
	}
}

func (h *history) mustShowConfigurationChanges(t *rapid.T) {
	if h.plan() {
		return
	}
	for _, s := range h.sites {
		// Terraform plans nothing for a configuration that has come to say what a person had set.
		if s.text(h.config) != s.text(h.applied) && s.text(h.config) != s.text(h.stored) && !h.isAsConfigured(s) {
			t.Fatalf("a change is swallowed:\napplied %s\nconfig  %s\nlive    %s", text(h.applied), text(h.config), text(h.stored))
		}
	}
}

// isAsConfigured reports whether each key that the configuration has changed has its new value in the object.
func (h *history) isAsConfigured(s site) bool {
	return !s.isAtomic && !slices.ContainsFunc(allKeys, func(key string) bool {
		value := s.items(h.config)[key]
		return value != s.items(h.applied)[key] && value != s.items(h.stored)[key]
	})
}

func (h *history) mustKeepNoSecret(t *rapid.T) {
	kept := text(h.memory) + text(h.explained) + record.Text(h.stored)
	for _, object := range []map[string]any{h.applied, h.stored} {
		values, _ := object["data"].(map[string]any)
		for key, value := range values {
			for _, trace := range []string{text(value), record.Sum(value), record.ExactSum(value), record.Sum(data.items(object)[key])} {
				// A label may have the same value in clear.
				if strings.Contains(kept, trace) && !slices.Contains(labelSums(), trace) {
					t.Fatalf("data.%s has left %s in %s", key, trace, kept)
				}
			}
		}
	}
}

func labelSums() (sums []string) {
	for _, value := range []string{"own1", "own2", "own3", "added4", "added5", "hand"} {
		sums = append(sums, record.Sum(value), record.Sum("mirror-"+value))
	}
	return sums
}

// outcome is one update, with the versions that the tables in docs/updates.md speak of.
type outcome struct {
	*history
	// applied and lastStored are from the previous update. Shown is the state in the plan, and before the live object.
	applied, lastStored, shown, before map[string]any
}

func (h *history) applyAndJudge(t *rapid.T) {
	if !h.plan() {
		return
	}
	o := outcome{h, h.applied, h.result, h.state, h.stored}
	h.writes, h.dryRuns = 0, 0
	if err := h.apply(); err != nil {
		t.Fatal(err)
	}
	h.versions = []map[string]any{h.applied, h.stored}
	situation := fmt.Sprintf("\napplied %s\nconfig  %s\nbefore  %s\nafter   %s", text(o.applied), text(h.config), text(view(o.before)), text(view(h.stored)))
	if h.noDryRuns && h.dryRuns > 0 {
		t.Fatalf("%d dry runs%s", h.dryRuns, situation)
	}
	for _, s := range h.sites {
		if s.isAtomic {
			if fault := o.faultInList(s); fault != "" {
				t.Fatalf("%s is %s: %s%s", s.path, s.text(h.stored), fault, situation)
			}
			continue
		}
		for _, key := range allKeys {
			if is, allowed := s.items(h.stored)[key], o.allowed(s, key); !slices.Contains(allowed, is) {
				t.Fatalf("%s[%s] is %q, and may be %q%s", s.path, key, is, allowed, situation)
			}
		}
	}
	if valueAt(h.stored, podSpec+"hostUsers") != valueAt(o.before, podSpec+"hostUsers") {
		t.Fatalf("a field beyond the schema is lost%s", situation)
	}
	if h.dryRuns = 0; h.plan() || h.dryRuns > 0 {
		t.Fatalf("the next plan is not empty, or sends %d dry runs%s\nstate   %s\nmemory  %s", h.dryRuns, situation, text(h.state), text(h.memory))
	}
}

// allowed is the table for maps and keyed lists.
func (o outcome) allowed(s site, key string) []string {
	in, isInstalled := o.injectors[place{s.path, key}]
	was, applied, configured := s.items(o.before)[key], s.items(o.applied)[key], s.items(o.config)[key]
	admitted := s.items(o.admitted(o.config, false))[key]
	switch isUntouched := configured == applied && s.items(o.shown)[key] == applied; {
	case o.family == partial && configured == "" && was != "" && (applied == "" || was != applied):
		return []string{was, admitted} // The key is somebody else's.
	case !isUntouched && o.family == manifest && configured == "" && was != applied && strings.HasPrefix(was, "added"):
		return []string{admitted, was} // No apply ever owned that value.
	case !isUntouched && s.path == hostAliases.path:
		return []string{admitted, s.items(o.admitted(o.config, true))[key]} // The value stands in a list without keys.
	case !isUntouched:
		return []string{admitted}
	case !isInstalled || in.onlyOnCreation:
		return []string{was}
	case o.noDryRuns || in.adds == "" && was == "":
		return []string{was, admitted}
	}
	return []string{admitted}
}

// faultInList is the table for lists without keys. It returns "" if the update has kept to it.
func (o outcome) faultInList(s site) string {
	is, configured := s.text(o.stored), s.text(o.config)
	created, updated := s.text(o.admitted(o.config, true)), s.text(o.admitted(o.config, false))
	isUntouched := configured == s.text(o.applied) && s.text(o.shown) == configured
	hadInjection := s.text(o.before) != s.text(o.shown)
	switch {
	case is == updated && !hadInjection:
		return ""
	case o.noDryRuns || created == configured && updated == configured:
		if isUntouched && !o.keepsAll(s) {
			return "it is not what admission stored last time"
		}
		return o.faultInOwnElements(s)
	case is == created, isUntouched && is == updated && is == s.text(o.before):
		return ""
	case o.hasBlindWebhook(s) && maps.Equal(s.items(o.stored), s.items(o.admitted(o.config, true))):
		return "" // Its element comes last in every update.
	}
	return "a new object would get " + created
}

// keepsAll reports whether the list is the earlier one, but for what webhooks do to every write.
func (o outcome) keepsAll(s site) bool {
	is := s.text(o.stored)
	return is == s.text(o.before) || is == s.text(o.admitted(o.before, false)) || o.hasBlindWebhook(s) && o.faultInOwnElements(s) == ""
}

func (o outcome) hasBlindWebhook(s site) bool {
	return o.injectors[place{s.path, "i"}].isBlind || o.injectors[place{s.path, "j"}].isBlind
}

// faultInOwnElements checks that a list is the configured one, with whole elements of webhooks at its ends.
func (o outcome) faultInOwnElements(s site) string {
	own := func(object map[string]any) string {
		object = clone(object)
		for _, key := range []string{"i", "j"} {
			for s.items(object)[key] != "" {
				s.put(object, key, "")
			}
		}
		return s.text(object)
	}
	isUnchanged := jsondiff.Equal(valueAt(o.config, s.path), valueAt(o.applied, s.path))
	switch is := own(o.stored); {
	case is == own(o.admitted(o.config, false)):
	case isUnchanged && (is == own(o.admitted(o.before, false)) && s.text(o.shown) == s.text(o.config) || is == own(o.admitted(o.lastStored, false))):
	default:
		return "its own elements are not the configured ones"
	}
	for _, key := range []string{"i", "j"} {
		count := func(object map[string]any) int { return strings.Count(s.items(object)[key], "added") }
		if count(o.stored) > max(count(o.before), count(o.lastStored), 1) && !strings.Contains(s.items(o.stored)[key], "added4,added5") && !strings.Contains(s.items(o.stored)[key], "added5,added4") {
			return "an element is multiplied"
		}
	}
	return ""
}
