package update_test

import "testing"

func TestARemovalEndsOnceItsElementIsBack(t *testing.T) {
	for name, s := range lists {
		for way, values := range map[string][]string{"by Terraform's edit": {"hand"}, "by hand": {"1"}, "by an edit by hand": {"hand", "1"}} {
			t.Run(name+"/"+way, func(t *testing.T) {
				inEveryWay(t, func(b bench) {
					s.put(b.config, "a", "1")
					s.put(b.config, "c", "1")
					b.start(once(func(object map[string]any) { s.put(object, "c", "") }))
					for _, value := range values {
						b.editAs("somebody", "kubectl-edit", func(object map[string]any) { s.put(object, "c", value) })
					}
					b.force = true
					b.scale()
					b.change("*")
					b.has(s, "a:1 c:1")
					if b.editAs("somebody", "kubectl-edit", func(object map[string]any) { s.put(object, "c", "") }); !b.plan() {
						b.t.Error("the deletion is hidden")
					}
				})
			})
		}
	}
}
