package update_test

import (
	"fmt"
	"slices"
	"testing"
)

func reverseArgs(object map[string]any) { slices.Reverse(listAt(object, args.path)) }

func (b bench) hasArgs(want string) {
	b.t.Helper()
	if got := fmt.Sprint(listAt(b.stored, args.path)); got != want {
		b.t.Errorf("args: got %s, want %s", got, want)
	}
}

func TestARewriteThatSomebodyMovesIsDrift(t *testing.T) {
	for name, hooks := range map[string][]webhook{
		"past a configured element": {once(args.rewrites("b"))},
		"past another rewrite":      {once(args.rewrites("b")), once(args.rewrites("a"))},
	} {
		t.Run(name, func(t *testing.T) {
			inEveryWay(t, func(b bench) {
				args.put(b.config, "b", "1")
				args.put(b.config, "a", "1")
				b.start(hooks...)
				b.editAs("somebody", "kubectl-edit", reverseArgs)
				if b.force = true; !b.plan() {
					b.t.Fatal("the plan is empty")
				}
				b.change("*")
				b.hasArgs("[--b=1 --a=1]")
			})
		})
	}
}

func TestARewriteFollowsTheConfiguredOrder(t *testing.T) {
	for _, hook := range []func(func(map[string]any)) webhook{always, once} {
		inEveryWay(t, func(b bench) {
			args.put(b.config, "b", "1")
			args.put(b.config, "a", "1")
			b.start(hook(args.rewrites("b")))
			reverseArgs(b.config)
			b.change("*")
			b.hasArgs("[--a=1 --b=mirror-1]")
			if b.editAs("somebody", "kubectl-edit", reverseArgs); !b.plan() {
				b.t.Error("a move back to the former place is hidden")
			}
		})
	}
}

func TestARewriteThatAdmissionMovesIsNoDrift(t *testing.T) {
	inEveryWay(t, func(b bench) {
		args.put(b.config, "b", "1")
		args.put(b.config, "a", "1")
		b.start(always(func(object map[string]any) {
			args.put(object, "b", "")
			args.put(object, "b", "2")
		}))
		if b.plan() {
			b.t.Errorf("the plan is not empty: %s", text(b.state))
		}
		args.put(b.config, "c", "1")
		b.change("*")
		b.hasArgs("[--a=1 --c=1 --b=2]")
	})
}

func TestAnAdditionThatOnlyLooksLikeARewriteIsKept(t *testing.T) {
	inEveryWay(t, func(b bench) {
		args.put(b.config, "c", "1")
		args.put(b.config, "a", "1")
		b.start(always(func(object map[string]any) {
			setAt(object, args.path, slices.DeleteFunc(listAt(object, args.path), func(arg any) bool { return arg == "--c=1" }))
		}), once(args.defaults("c", "2")))
		args.put(b.config, "b", "1")
		b.change("")
		b.has(args, "a:1 b:1 c:2")
		args.put(b.config, "c", "")
		b.change("")
		b.has(args, "a:1 b:1 c:2")
	})
}

func TestARewriteIsNotKeptBesideItsOriginal(t *testing.T) {
	inEveryWay(t, func(b bench) {
		args.put(b.config, "a", "1")
		args.put(b.config, "c", "1")
		b.start(once(args.rewrites("a")), once(args.rewrites("c")), once(args.defaults("j", "1")))
		b.editAs("somebody", "kubectl-edit", func(object map[string]any) { args.put(object, "a", "hand") })
		b.force = true
		b.change("*")
		b.hasArgs("[--a=1 --c=1 --j=1]")
	})
}

func TestARepeatedRewriteSurvivesBesideAnAdditionThatLooksLikeIt(t *testing.T) {
	inEveryWay(t, func(b bench) {
		tolerations.put(b.config, "c", "own1")
		b.start(always(func(object map[string]any) {
			list := listAt(object, tolerations.path)
			if i := slices.IndexFunc(list, func(element any) bool { _, value := tolerations.split(element); return value == "own1" }); i >= 0 {
				list[i] = tolerations.element("c", "mirror-own1")
			}
		}), once(func(object map[string]any) {
			setAt(object, tolerations.path, append(listAt(object, tolerations.path), tolerations.element("c", "other")))
		}))
		b.scale()
		b.change("")
		b.has(tolerations, "c:mirror-own1,other")
	})
}

func TestANewValueBeatsACreationOnlyRewriteAtAnyDepth(t *testing.T) {
	for name, s := range map[string]site{"args": args, "hostAliases": hostAliases} {
		t.Run(name, func(t *testing.T) {
			inEveryWay(t, func(b bench) {
				s.put(b.config, "a", "host3")
				s.put(b.config, "c", "host2")
				b.start(once(func(object map[string]any) { s.put(object, "c", "host5") }), once(s.defaults("i", "host4")))
				s.put(b.config, "c", "host1")
				b.change("*")
				b.has(s, "a:host3 c:host1 i:host4")
			})
		})
	}
}
