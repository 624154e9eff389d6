package update_test

import (
	"fmt"
	"testing"
)

func (b bench) hasList(s site, want string) {
	b.t.Helper()
	if got := fmt.Sprint(listAt(b.stored, s.path)); got != want {
		b.t.Errorf("%s: got %s, want %s", s.path, got, want)
	}
}

func (b bench) mustShow(edit func(map[string]any)) {
	b.t.Helper()
	if b.editAs("somebody", "kubectl-edit", edit); !b.plan() {
		b.t.Errorf("the edit is hidden: %s", text(view(b.stored)))
	}
}

func TestAnyEditOfAnInjectedListShows(t *testing.T) {
	for name, edit := range map[string]func(map[string]any){
		"another order": args.reverse,
		"an empty element": func(object map[string]any) {
			setAt(object, tolerations.path, append(listAt(object, tolerations.path), map[string]any{}))
		},
		"swapped values": func(object map[string]any) {
			setAt(object, flags.path, []any{"-e", "i=1", "-e", "a=1"})
		},
	} {
		t.Run(name, func(t *testing.T) {
			inEveryWay(t, func(b bench) {
				var hooks []webhook
				for _, s := range []site{args, flags, tolerations} {
					s.put(b.config, "a", "1")
					hooks = append(hooks, once(s.defaults("i", "1")))
				}
				b.start(hooks...)
				b.mustShow(edit)
				b.force = true
				b.change("*")
				b.hasList(args, "[--a=1 --i=1]")
				b.hasList(flags, "[-e a=1 -e i=1]")
				b.has(tolerations, "a:1 i:1")
			})
		})
	}
}

func TestAListThatAdmissionActsOnBecomesWhatANewObjectGets(t *testing.T) {
	for _, hook := range []func(func(map[string]any)) webhook{always, once} {
		inEveryWay(t, func(b bench) {
			args.put(b.config, "b", "1")
			args.put(b.config, "a", "1")
			b.start(hook(args.rewrites("b")), once(args.defaults("retired", "1")))
			b.webhooks = b.webhooks[:1]
			args.reverse(b.config)
			b.change("removed containers[name=app].args[#*]")
			b.hasList(args, "[--a=1 --b=mirror-1]")
			b.mustShow(args.reverse)
		})
	}
}

func TestAListThatAdmissionLeavesAloneKeepsWhatWasStored(t *testing.T) {
	inEveryWay(t, func(b bench) {
		args.put(b.config, "a", "1")
		args.put(b.config, "b", "1")
		args.put(b.config, "c", "1")
		b.start(once(args.rewrites("b")), once(args.defaults("i", "1")))
		b.webhooks = nil
		b.scale()
		b.change("")
		b.hasList(args, "[--a=1 --b=mirror-1 --c=1 --i=1]")

		args.put(b.config, "a", "2")
		b.change("*removed containers[name=app].args[#*]*")
		b.hasList(args, "[--a=2 --b=1 --c=1 --i=1]")
	})
}

func TestAFlagKeepsItsValueWhenTheConfigurationHasTheSameWords(t *testing.T) {
	inEveryWay(t, func(b bench) {
		flags.put(b.config, "a", "1")
		b.start(once(flags.defaults("i", "1")))
		b.webhooks = nil
		flags.put(b.config, "b", "1")
		b.change("")
		b.hasList(flags, "[-e a=1 -e b=1 -e i=1]")
	})
}

func TestAWebhookThatDoesNotLookFirstAddsNoSecondElement(t *testing.T) {
	for name, s := range lists {
		for _, noDryRuns := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s/no dry runs=%t", name, noDryRuns), func(t *testing.T) {
				inEveryWay(t, func(b bench) {
					s.put(b.config, "a", "own1")
					b.start(always(s.appends("trace", "on")))
					b.noDryRuns = noDryRuns
					b.scale()
					b.change("")
					b.has(s, "a:own1 trace:on")
					for _, image := range []string{"own2", "own3"} {
						s.put(b.config, "a", "")
						containers.put(b.config, "app", image)
						b.change("")
						b.has(s, "trace:on")
					}
				})
			})
		}
	}
}

// swaps is a webhook that puts j in the place of a.
func swaps(s site, value string) func(map[string]any) {
	return func(object map[string]any) {
		s.put(object, "a", "")
		s.defaults("j", value)(object)
	}
}

func TestAnInjectionThatAnUnrecordedUpdateRenewedIsNoEdit(t *testing.T) {
	inEveryList(t, func(b bench, s site) {
		b.start(always(swaps(s, "v1")))
		b.webhooks, b.isRecorded = []webhook{always(swaps(s, "v2"))}, false
		b.scale()
		b.change("*")
		b.has(s, "b:1 j:v2")
		b.isRecorded = true
		if b.editAs("somebody", "kubectl-edit", func(map[string]any) {}); b.plan() {
			b.t.Errorf("the plan is not empty once the recorder is back: %s", text(b.state))
		}
		b.webhooks = nil
		b.mustShow(func(object map[string]any) { s.put(object, "j", "") })
	})
}

func TestARemovalEndsOnceItsElementIsBack(t *testing.T) {
	inEveryList(t, func(b bench, s site) {
		removes := func(object map[string]any) { s.put(object, "b", "") }
		b.start(once(removes))
		b.editAs("somebody", "kubectl-edit", s.defaults("b", "1"))
		b.force = true
		b.scale()
		b.change("*")
		b.has(s, "a:1 b:1")
		b.mustShow(removes)
	})
}
