package update_test

import "testing"

// withPersonsElement creates a resource whose list gets i on creation, and p from a person. Then a new webhook comes.
func withPersonsElement(b bench, s site, later func(map[string]any)) {
	b.t.Helper()
	s.put(b.config, "a", "1")
	b.start(once(s.defaults("i", "1")), always(s.defaults("j", "1")))
	b.editAs("somebody", "kubectl-edit", func(object map[string]any) { s.put(object, "p", "hand") })
	b.webhooks, b.force = append(b.webhooks, always(later)), true
}

func (b bench) writeElsewhere() {
	b.editAs("somebody", "kubectl-edit", func(object map[string]any) { labels.put(object, "elsewhere", "1") })
	b.editAs("somebody", "kubectl-edit", func(object map[string]any) { labels.put(object, "elsewhere", "") })
}

func TestAnAdditionOutlivesTheRemovalOfAPersonsElement(t *testing.T) {
	for name, s := range map[string]site{"keyed": env, "without keys": args} {
		removes := func(object map[string]any) { s.put(object, "p", "") }
		t.Run(name+"/in somebody's write", func(t *testing.T) {
			inEveryWay(t, func(b bench) {
				withPersonsElement(b, s, removes)
				if b.writeElsewhere(); b.plan() {
					b.t.Errorf("the plan is not empty: %s", text(b.state))
				}
				b.scale()
				b.change("")
				b.has(s, "a:1 i:1 j:1")
			})
		})
		t.Run(name+"/in Terraform's write", func(t *testing.T) {
			inEveryWay(t, func(b bench) {
				withPersonsElement(b, s, removes)
				b.scale()
				b.change("*")
				b.has(s, "a:1 i:1 j:1")
			})
		})
	}
}

func TestALaterRewriteOfAPersonsElementIsDrift(t *testing.T) {
	inEveryWay(t, func(b bench) {
		withPersonsElement(b, args, func(object map[string]any) {
			if args.items(object)["p"] != "" {
				args.put(object, "p", "")
				args.put(object, "renamed", "beyond-recognition")
			}
		})
		if b.writeElsewhere(); !b.plan() {
			b.t.Error("the plan is empty")
		}
	})
}

func TestAnUnrecordedAdditionOutlivesAPersonsElement(t *testing.T) {
	inEveryList(t, func(b bench, s site) {
		b.isRecorded, b.force = false, true
		b.start(once(swaps(s, "v1")))
		b.forgetAll()
		b.editAs("somebody", "kubectl-edit", func(object map[string]any) { s.put(object, "p", "hand") })
		if b.scale(); !b.plan() || s.items(b.state)["j"] != "" {
			b.t.Fatalf("the plan is empty, or shows the addition: %s", text(b.state))
		}
		if err := b.apply(); err != nil || s.items(b.stored)["j"] != "v1" {
			b.t.Errorf("the update left %v (error: %v), want j:v1 among them", s.items(b.stored), err)
		}
	})
}
