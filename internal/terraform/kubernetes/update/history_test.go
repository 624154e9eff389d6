package update_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/update"
)

func TestMain(m *testing.M) { assert.SeededMain(m, 150) }

// Each value says who made it. The configuration uses the keys a and b, and webhooks add i and j.
var (
	anySite     = rapid.IntRange(0, len(sites)-1)
	ownKey      = rapid.SampledFrom([]string{"a", "b"})
	addedKey    = rapid.SampledFrom([]string{"i", "j"})
	ownValue    = rapid.SampledFrom([]string{"own1", "own2", "own3"})
	addedValue  = rapid.SampledFrom([]string{"added4", "added5"})
	anyStyle    = rapid.SampledFrom([]update.Style{update.Typed, update.Manifest})
	errCutOff   = errors.New("cut off")
	unseenValue = func(object map[string]any) { setAt(object, podSpec+"hostUsers", false) }
)

type place struct {
	site int
	key  string
}

// injector is a webhook for one place. It adds a value, rewrites the configured one, or drops it.
type injector struct {
	onlyOnCreation bool
	adds           string
	drops          bool
}

type history struct {
	*terraform
	injectors map[place]injector
}

func (h *history) install() {
	h.webhooks = []webhook{{true, unseenValue}}
	for index, s := range sites {
		for _, key := range []string{"a", "b", "i", "j"} {
			switch in, found := h.injectors[place{index, key}]; {
			case !found:
			case in.adds != "":
				h.webhooks = append(h.webhooks, webhook{in.onlyOnCreation, s.defaults(key, in.adds)})
			case in.drops:
				h.webhooks = append(h.webhooks, webhook{in.onlyOnCreation, func(object map[string]any) { s.put(object, key, "") }})
			default:
				h.webhooks = append(h.webhooks, webhook{in.onlyOnCreation, s.rewrites(key)})
			}
		}
	}
}

func (h *history) changeWebhook(t *rapid.T) {
	at, in := place{anySite.Draw(t, "site"), addedKey.Draw(t, "key")}, injector{onlyOnCreation: rapid.Bool().Draw(t, "only on creation")}
	switch kind := rapid.IntRange(0, 5).Draw(t, "kind"); kind {
	case 0, 1:
		at.key, in.drops = ownKey.Draw(t, "own key"), kind == 0
	default:
		in.adds = addedValue.Draw(t, "value")
	}
	if h.injectors[at] = in; h.stored != nil && rapid.IntRange(0, 3).Draw(t, "retired") == 0 {
		delete(h.injectors, at)
	}
	h.install()
}

func (h *history) changeConfiguration(t *rapid.T) {
	s, key, value := sites[anySite.Draw(t, "site")], ownKey.Draw(t, "key"), ownValue.Draw(t, "value")
	switch rapid.IntRange(0, 4).Draw(t, "kind") {
	case 0:
		value = ""
	case 1:
		if key = addedKey.Draw(t, "taken over"); s.byContent {
			return
		}
		value = rapid.SampledFrom([]string{"", value, s.items(h.stored)[key]}).Draw(t, "with")
	}
	if !strings.Contains(value, "hand") {
		s.put(h.config, key, value)
	}
}

// editByHand leaves a manifest's other keys alone, since no apply could remove those.
func (h *history) editByHand(t *rapid.T) {
	s, key := sites[anySite.Draw(t, "site")], rapid.SampledFrom([]string{"a", "b", "i", "p"}).Draw(t, "key")
	if h.style == update.Manifest && (s.items(h.config)[key] == "" || s.items(h.applied)[key] == "" || s.items(h.stored)[key] == "") {
		return
	}
	h.editAs("person", "kubectl-edit", func(object map[string]any) { s.put(object, key, "hand") })
	h.mustShowHandEdits(t)
	if h.style == update.Manifest {
		h.applyAndJudge(t)
	}
}

func (h *history) mustShowHandEdits(t *rapid.T) {
	isChanged := h.plan()
	for _, s := range sites {
		for key, value := range s.items(h.stored) {
			if strings.Contains(value, "hand") && (!isChanged || !strings.Contains(s.items(h.state)[key], "hand")) {
				t.Fatalf("%s[%s] was edited by hand, and is hidden:\nlive  %s\nstate %s", s.path, key, text(h.stored), text(h.state))
			}
		}
	}
}

func (h *history) mustShowConfigurationChanges(t *rapid.T) {
	if !h.plan() && !jsondiff.Equal(h.config, h.applied) {
		t.Fatalf("a change is swallowed:\napplied %s\nconfig  %s\nlive    %s", text(h.applied), text(h.config), text(h.stored))
	}
}

func (h *history) failToApply(t *rapid.T) {
	if !h.plan() {
		return
	}
	// The second write of a manifest follows its claim.
	passing := rapid.IntRange(0, 1).Draw(t, "writes that pass")
	h.fail = func() error {
		if passing--; passing < 0 {
			return errCutOff
		}
		return nil
	}
	defer func() { h.fail = nil }()
	if err := h.apply(); err != nil && !errors.Is(err, errCutOff) {
		t.Fatal(err)
	}
}

func (h *history) applyAndJudge(t *rapid.T) {
	if !h.plan() {
		return
	}
	before, applied, shown := h.stored, h.applied, h.state
	h.writes, h.dryRuns = 0, 0
	if err := h.apply(); err != nil {
		t.Fatal(err)
	}
	situation := fmt.Sprintf("\napplied %s\nconfig  %s\nbefore  %s\nafter   %s", text(applied), text(h.config), text(before), text(h.stored))
	if h.writes > 1+int(h.style) || h.noDryRuns && h.dryRuns > 0 {
		t.Fatalf("%d writes and %d dry runs%s", h.writes, h.dryRuns, situation)
	}
	for index, s := range sites {
		for _, key := range []string{"a", "b", "i", "j", "p"} {
			was, is := s.items(before)[key], s.items(h.stored)[key]
			allowed := h.allowed(h.injectors[place{index, key}], place{index, key}, was, s.items(applied)[key], s.items(shown)[key])
			if !slices.Contains(allowed, is) {
				t.Fatalf("%s[%s] is %q, and may be %q%s", s.path, key, is, allowed, situation)
			}
		}
	}
	if valueAt(h.stored, podSpec+"hostUsers") != false {
		t.Fatalf("a field beyond the schema is lost%s", situation)
	}
	if h.dryRuns = 0; h.plan() || h.dryRuns > 0 {
		t.Fatalf("the next plan is not empty, or sends %d dry runs%s\nstate   %s\nmemory  %s", h.dryRuns, situation, text(h.state), text(h.memory))
	}
}

// allowed is the table for updates. Was is the live value, and applied and shown are those in the last manifest and in state.
func (h *history) allowed(in injector, at place, was, applied, shown string) []string {
	_, isInstalled := h.injectors[at]
	actsOnUpdate, configured := isInstalled && !in.onlyOnCreation, sites[at.site].items(h.config)[at.key]
	admitted := configured
	switch {
	case !actsOnUpdate:
	case in.drops:
		admitted = ""
	case in.adds != "" && configured == "":
		admitted = in.adds
	case in.adds == "" && configured != "":
		admitted = "mirror-" + configured
	}
	switch isUntouched := configured == applied && shown == applied; {
	case !isUntouched && h.style == update.Manifest && configured == "" && was != applied && strings.HasPrefix(was, "added"):
		return []string{admitted, was} // No apply ever owned that value.
	case !isUntouched:
		return []string{admitted}
	case !actsOnUpdate:
		return []string{was}
	case h.noDryRuns || in.adds == "" && was == "":
		return []string{was, admitted}
	}
	return []string{admitted}
}

func TestHistories(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		h := &history{terraform: newTerraform(anyStyle.Draw(t, "style")), injectors: map[place]injector{}}
		h.force, h.isRecorded, h.noDryRuns = true, rapid.Bool().Draw(t, "recorded"), rapid.IntRange(0, 4).Draw(t, "no dry runs") == 0
		for range rapid.IntRange(2, 8).Draw(t, "setup") {
			sites[anySite.Draw(t, "site")].put(h.config, ownKey.Draw(t, "key"), ownValue.Draw(t, "value"))
			h.changeWebhook(t)
		}
		if err := h.create(); err != nil {
			t.Fatal(err)
		}
		if h.plan() {
			t.Fatalf("the first plan is not empty:\nlive  %s\nstate %s", text(h.stored), text(h.state))
		}
		steps := []func(*rapid.T){
			h.changeConfiguration, h.changeConfiguration, h.applyAndJudge, h.applyAndJudge, h.failToApply, h.editByHand, h.changeWebhook,
			func(*rapid.T) { h.isRecorded = !h.isRecorded },
		}
		for range 12 {
			steps[rapid.IntRange(0, len(steps)-1).Draw(t, "step")](t)
			h.mustShowHandEdits(t)
			h.mustShowConfigurationChanges(t)
		}
	})
}

func TestObjectsOlderThanHooktrail(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		h := &history{terraform: newTerraform(anyStyle.Draw(t, "style")), injectors: map[place]injector{}}
		h.force, h.isRecorded = true, false
		for range rapid.IntRange(2, 8).Draw(t, "setup") {
			sites[anySite.Draw(t, "site")].put(h.config, ownKey.Draw(t, "key"), ownValue.Draw(t, "value"))
			h.changeWebhook(t)
		}
		if err := h.create(); err != nil {
			t.Fatal(err)
		}
		h.forgetAll()
		if h.writes = 0; h.plan() || h.writes > 0 {
			t.Fatalf("the first plan is not empty:\nlive  %s\nstate %s", text(h.stored), text(h.state))
		}
		h.isRecorded = rapid.Bool().Draw(t, "recorded")
		if h.forgetAll(); rapid.Bool().Draw(t, "edited") {
			h.editByHand(t)
		}
		containers.put(h.config, "app", "own2")
		h.applyAndJudge(t)
	})
}
