package update_test

import (
	"testing"
)

func TestAnElementThatSomebodyPutBackGoesWhenTheManifestDropsIt(t *testing.T) {
	for name, c := range map[string]struct {
		manager          string
		force, reapplied bool
		want             string
	}{
		"a person's":                    {"kubectl-edit", true, false, "app:own1 proxy:v1"},
		"a person's, applied since":     {"kubectl-edit", true, true, "app:own1 proxy:v1"},
		"a controller's is handed over": {"operator", true, false, "app:own1 job:hand proxy:v1"},
		"nobody is overruled unasked":   {"kubectl-edit", false, false, "app:own1 job:hand proxy:v1"},
	} {
		t.Run(name, func(t *testing.T) {
			b := bench{newTerraform(manifest, deployment), t}
			containers.put(b.config, "job", "own1")
			b.start(once(func(object map[string]any) { containers.put(object, "job", "") }), always(containers.defaults("proxy", "v1")))
			b.editAs("somebody", c.manager, containers.defaults("job", "hand"))
			if b.force = c.force; c.reapplied {
				b.change("")
				b.has(containers, "app:own1 job:own1 proxy:v1")
			}
			containers.put(b.config, "job", "")
			if b.plan(); b.apply() != nil {
				t.Fatal(b.apply())
			}
			b.has(containers, c.want)
		})
	}
}

func TestAListThatSomebodyHasComeToOwnGoesWhenAForcedManifestDropsIt(t *testing.T) {
	b := bench{newTerraform(manifest, deployment), t}
	args.put(b.config, "a", "1")
	b.start(once(args.defaults("i", "1")))
	b.editAs("somebody", "kubectl-edit", func(object map[string]any) { args.put(object, "i", "") })
	args.put(b.config, "a", "")
	b.force = true
	b.change("*")
	b.has(args, "")
}
