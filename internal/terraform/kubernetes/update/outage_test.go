package update_test

import "testing"

// swaps is a webhook that puts j in the place of a.
func swaps(s site, value string) func(map[string]any) {
	return func(object map[string]any) {
		s.put(object, "a", "")
		s.defaults("j", value)(object)
	}
}

// inEveryList runs a test for both styles and each kind of list, which holds a and b. The recorder is up.
func inEveryList(t *testing.T, test func(b bench, s site)) {
	t.Helper()
	for listName, s := range lists {
		for styleName, style := range styles {
			t.Run(listName+"/"+styleName, func(t *testing.T) {
				b := bench{newTerraform(style), t}
				s.put(b.config, "a", "1")
				s.put(b.config, "b", "1")
				test(b, s)
			})
		}
	}
}

// updateInOutage applies a change under another webhook, which the recorder does not see.
func (b bench) updateInOutage(hook webhook) {
	b.t.Helper()
	b.webhooks, b.isRecorded = []webhook{hook}, false
	b.scale()
	b.change("*")
}

func (b bench) mustShowDeletion(s site, key string) {
	b.t.Helper()
	b.webhooks = nil
	if b.editAs("somebody", "kubectl-edit", func(object map[string]any) { s.put(object, key, "") }); !b.plan() {
		b.t.Errorf("the deletion of %s is hidden", key)
	}
}

func TestAnInjectionThatAnUnrecordedUpdateRenewedIsNoEdit(t *testing.T) {
	inEveryList(t, func(b bench, s site) {
		b.start(always(swaps(s, "v1")))
		b.updateInOutage(always(swaps(s, "v2")))
		b.has(s, "b:1 j:v2")
		b.isRecorded = true
		if b.writeElsewhere(); b.plan() {
			b.t.Errorf("the plan is not empty once the recorder is back: %s", text(b.state))
		}
		b.mustShowDeletion(s, "j")
	})
}

func TestAnOutdatedEntryCountsAgainOnceItsWebhookIsBack(t *testing.T) {
	inEveryList(t, func(b bench, s site) {
		b.start(always(swaps(s, "v1")))
		s.put(b.config, "a", "2")
		b.updateInOutage(always(s.defaults("j", "v2")))
		b.has(s, "a:2 b:1 j:v2")
		b.webhooks, b.isRecorded = []webhook{always(func(object map[string]any) {
			s.put(object, "j", "")
			swaps(s, "v1")(object)
		})}, true
		b.writeElsewhere()
		b.isRecorded = false
		b.mustShowDeletion(s, "j")
	})
}

func TestASwapThatOutlastsAnOutageStillShowsItsDeletion(t *testing.T) {
	inEveryList(t, func(b bench, s site) {
		b.start(once(swaps(s, "v1")), always(labels.defaults("i", "v1")))
		b.updateInOutage(always(labels.defaults("i", "v2")))
		b.has(labels, "i:v2")
		b.isRecorded = true
		b.mustShowDeletion(s, "j")
	})
}
