package update_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/hooktrail/hooktrail/internal/assert"
)

func TestMain(m *testing.M) { assert.SeededMain(m, 100) }

// Each value says who made it. The configuration uses the keys a and b, webhooks add i and j, and people add p.
var (
	allKeys    = []string{"a", "b", "i", "j", "p"}
	ownKey     = rapid.SampledFrom([]string{"a", "b"})
	addedKey   = rapid.SampledFrom([]string{"i", "j"})
	ownValue   = rapid.SampledFrom([]string{"own1", "own2", "own3"})
	addedValue = rapid.SampledFrom([]string{"added4", "added5"})
	errCutOff  = errors.New("cut off")
)

type place struct{ path, key string }

// injector is a webhook for one place. It adds a value, rewrites the configured one, or drops it.
type injector struct {
	onlyOnCreation bool
	adds           string
	// isBlind is true if it adds without looking.
	drops, isBlind bool
}

// history is a resource that goes through random steps.
type history struct {
	*terraform
	injectors map[place]injector
	// versions holds the object as it was last configured and stored, and all that admission may have made of those since.
	versions []map[string]any
}

func forEachResource(t *testing.T, property func(*rapid.T, *history)) {
	t.Helper()
	for _, c := range []struct {
		family family
		kind   kind
	}{{typed, deployment}, {manifest, deployment}, {manifest, widget}, {typed, secret}, {manifest, secret}, {partial, borrowed}} {
		t.Run(string(c.family)+" "+c.kind.Kind, rapid.MakeCheck(func(t *rapid.T) {
			h := &history{terraform: newTerraform(c.family, c.kind), injectors: map[place]injector{}}
			h.force = true
			for range rapid.IntRange(2, 8).Draw(t, "setup") {
				h.anySite(t).put(h.config, ownKey.Draw(t, "key"), ownValue.Draw(t, "value"))
				h.changeWebhook(t)
			}
			property(t, h)
		}))
	}
}

func (h *history) anySite(t *rapid.T) site {
	return h.sites[rapid.IntRange(0, len(h.sites)-1).Draw(t, "site")]
}

func (h *history) install() {
	if h.webhooks = nil; h.Kind != "Secret" {
		h.webhooks = []webhook{once(func(object map[string]any) { setAt(object, podSpec+"hostUsers", false) })}
	}
	for _, s := range h.sites {
		for _, key := range allKeys {
			in, found := h.injectors[place{s.path, key}]
			edit := s.rewrites(key)
			switch {
			case !found:
				continue
			case in.isBlind:
				edit = s.appends(key, in.adds)
			case in.adds != "":
				edit = s.defaults(key, in.adds)
			case in.drops:
				edit = func(object map[string]any) { s.put(object, key, "") }
			}
			h.webhooks = append(h.webhooks, webhook{in.onlyOnCreation, edit})
		}
	}
}

func (h *history) changeWebhook(t *rapid.T) {
	s := h.anySite(t)
	at, in := place{s.path, addedKey.Draw(t, "key")}, injector{onlyOnCreation: rapid.Bool().Draw(t, "only on creation")}
	switch kind := rapid.IntRange(0, 5).Draw(t, "kind"); kind {
	case 0, 1:
		at.key, in.drops = ownKey.Draw(t, "own key"), kind == 0
	default:
		in.adds, in.isBlind = addedValue.Draw(t, "value"), kind == 2 && s.isAtomic
	}
	if h.injectors[at] = in; h.applied != nil && rapid.IntRange(0, 3).Draw(t, "retired") == 0 {
		delete(h.injectors, at)
	}
	h.install()
}

func (h *history) changeConfiguration(t *rapid.T) {
	s, key, value := h.anySite(t), ownKey.Draw(t, "key"), ownValue.Draw(t, "value")
	switch rapid.IntRange(0, 4).Draw(t, "kind") {
	case 0:
		value = ""
	case 1:
		if key = addedKey.Draw(t, "taken over"); s.isAtomic {
			s.reverse(h.config)
			return
		}
		value = rapid.SampledFrom([]string{"", value, s.items(h.stored)[key]}).Draw(t, "with")
	}
	if !strings.Contains(value, "hand") {
		s.put(h.config, key, value)
	}
}

// editByHand sets, deletes or reorders. Under server-side apply it leaves others' keys alone, since no apply could remove those.
func (h *history) editByHand(t *rapid.T) {
	s, key := h.anySite(t), rapid.SampledFrom([]string{"a", "b", "i", "p"}).Draw(t, "key")
	if h.family != typed && (s.items(h.config)[key] == "" || s.items(h.applied)[key] == "" || s.items(h.stored)[key] == "") {
		return
	}
	action := rapid.SampledFrom([]string{"set", "set", "delete", "reverse", "add {}"}).Draw(t, "action")
	h.editAs("person", "kubectl-edit", func(object map[string]any) {
		switch {
		case action == "delete":
			s.put(object, key, "")
		case action == "reverse" && s.isAtomic:
			s.reverse(object)
		case action == "add {}" && s.path == tolerations.path:
			setAt(object, s.path, append(listAt(object, s.path), map[string]any{}))
		default:
			s.put(object, key, "hand")
		}
	})
	h.noteWrite()
	h.mustShowHandEdits(t)
	if h.family != typed {
		h.applyAndJudge(t)
	}
}

// noteWrite follows a write that admission has seen, and that is not the resource's update.
func (h *history) noteWrite() {
	for _, version := range h.versions {
		if admitted := h.admitted(version, false); !slices.ContainsFunc(h.versions, func(other map[string]any) bool { return text(other) == text(admitted) }) {
			h.versions = append(h.versions, admitted)
		}
	}
}

func (h *history) failToApply(t *rapid.T) {
	if !h.plan() {
		return
	}
	// The first write of a manifest may only take ownership.
	passing := rapid.IntRange(0, 1).Draw(t, "writes that pass")
	h.fail = func() error {
		if passing--; passing < 0 {
			return errCutOff
		}
		return nil
	}
	defer func() { h.fail = nil }()
	version := h.version
	switch err := h.apply(); {
	case err == nil:
		h.versions = []map[string]any{h.applied, h.stored}
	case !errors.Is(err, errCutOff):
		t.Fatal(err)
	case h.version != version:
		h.noteWrite()
	}
}

func (h *history) mustCreate(t *rapid.T) {
	if err := h.create(); err != nil {
		t.Fatal(err)
	}
	h.versions = []map[string]any{h.applied, h.stored}
}

func (h *history) mustPlanNothing(t *rapid.T) {
	if h.writes = 0; h.plan() || h.writes > 0 {
		t.Fatalf("the first plan is not empty:\nlive  %s\nstate %s", text(h.stored), text(h.state))
	}
}

func TestHistories(t *testing.T) {
	forEachResource(t, func(t *rapid.T, h *history) {
		h.isRecorded, h.noDryRuns = rapid.Bool().Draw(t, "recorded"), rapid.IntRange(0, 4).Draw(t, "no dry runs") == 0
		h.mustCreate(t)
		h.mustPlanNothing(t)
		steps := []func(*rapid.T){
			h.changeConfiguration, h.changeConfiguration, h.applyAndJudge, h.applyAndJudge, h.failToApply, h.editByHand, h.changeWebhook,
			func(*rapid.T) { h.isRecorded = !h.isRecorded },
		}
		for range 12 {
			steps[rapid.IntRange(0, len(steps)-1).Draw(t, "step")](t)
			h.mustShowHandEdits(t)
			h.mustShowConfigurationChanges(t)
			h.mustKeepNoSecret(t)
		}
	})
}

func TestObjectsOlderThanHooktrail(t *testing.T) {
	forEachResource(t, func(t *rapid.T, h *history) {
		h.isRecorded = false
		h.mustCreate(t)
		if h.family != partial {
			h.forgetAll()
		}
		h.mustPlanNothing(t)
		h.isRecorded = rapid.Bool().Draw(t, "recorded")
		if h.forgetAll(); rapid.Bool().Draw(t, "edited") {
			h.editByHand(t)
		}
		labels.put(h.config, "version", "2")
		h.applyAndJudge(t)
	})
}
