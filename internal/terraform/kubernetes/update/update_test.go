package update_test

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/hooktrail/hooktrail/internal/injection"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

func always(edit func(map[string]any)) webhook { return webhook{edit: edit} }

func once(edit func(map[string]any)) webhook { return webhook{onlyOnCreation: true, edit: edit} }

// bench is one created resource.
type bench struct {
	*terraform
	t *testing.T
}

// inEveryWay runs a test for both writers, with and without a recorder.
func inEveryWay(t *testing.T, test func(b bench)) {
	t.Helper()
	for _, f := range []family{typed, manifest} {
		for _, isRecorded := range []bool{true, false} {
			t.Run(fmt.Sprintf("%s/recorded=%t", f, isRecorded), func(t *testing.T) {
				b := bench{newTerraform(f, deployment), t}
				b.isRecorded = isRecorded
				test(b)
			})
		}
	}
}

// inEveryList runs a test for both writers and each kind of list, which holds a and b. The recorder is up.
func inEveryList(t *testing.T, test func(b bench, s site)) {
	t.Helper()
	for name, s := range lists {
		for _, f := range []family{typed, manifest} {
			t.Run(name+"/"+string(f), func(t *testing.T) {
				b := bench{newTerraform(f, deployment), t}
				s.put(b.config, "a", "1")
				s.put(b.config, "b", "1")
				test(b, s)
			})
		}
	}
}

func (b bench) start(webhooks ...webhook) {
	b.t.Helper()
	b.webhooks = webhooks
	if err := b.create(); err != nil {
		b.t.Fatal(err)
	}
}

func (b bench) scale() { setAt(b.config, "spec.replicas", int64(2)) }

// change plans and applies, and checks the revisions that the plan announces.
func (b bench) change(wantRevisions string) {
	b.t.Helper()
	b.plan()
	prediction, err := b.update(nil).Predict(b.t.Context(), b.cluster, b.stored)
	var revisions []string
	for _, r := range prediction.Revisions {
		revisions = append(revisions, string(r.Op)+" "+strings.TrimPrefix(r.Path.String(), podSpec))
	}
	if got := strings.Join(revisions, "; "); err != nil || !record.Glob(wantRevisions, got) {
		b.t.Errorf("the plan announces %q (error: %v), want %q", got, err, wantRevisions)
	}
	if b.writes = 0; b.apply() != nil {
		b.t.Fatal(b.apply())
	}
	if b.plan() {
		b.t.Errorf("the next plan is not empty: %s", text(b.state))
	}
}

func (b bench) has(s site, want string) {
	b.t.Helper()
	if got := fmt.Sprint(s.items(b.stored)); got != "map["+want+"]" {
		b.t.Errorf("%s: got %s, want %s", s.path, got, want)
	}
}

func TestANewVersionOfASidecarLands(t *testing.T) {
	inEveryWay(t, func(b bench) {
		b.start(always(containers.defaults("proxy", "v1")), once(containers.defaults("agent", "v1")))
		b.webhooks = []webhook{always(containers.defaults("proxy", "v2")), once(containers.defaults("agent", "v2"))}
		b.scale()
		b.change("changed containers[name=proxy].image*")
		b.has(containers, "agent:v1 app:own1 proxy:v2")
	})
}

func TestANewVersionOfAnElementWithoutAKeyLands(t *testing.T) {
	inEveryWay(t, func(b bench) {
		args.put(b.config, "a", "own1")
		b.start(always(args.defaults("level", "1")))
		b.webhooks = []webhook{always(args.defaults("level", "2"))}
		b.scale()
		b.change("added containers[name=app].args[#*]; removed containers[name=app].args[#*]")
		b.has(args, "a:own1 level:2")
	})
}

func TestOptingOutLetsTheInjectionGo(t *testing.T) {
	for _, hook := range []func(func(map[string]any)) webhook{always, once} {
		inEveryWay(t, func(b bench) {
			labels.put(b.config, "inject", "yes")
			b.start(once(env.defaults("KEPT", "1")), hook(func(object map[string]any) {
				if labels.items(object)["inject"] != "" {
					containers.defaults("proxy", "v1")(object)
				}
			}))
			labels.put(b.config, "inject", "")
			b.change("removed containers[name=proxy]")
			b.has(containers, "app:own1")
			b.has(env, "KEPT:1")
		})
	}
}

func TestAnUpdateOfReplicasLeavesThePodTemplate(t *testing.T) {
	calls, start := 0, time.Now()
	stamp := func(object map[string]any) {
		calls++
		env.defaults("ID", strconv.Itoa(calls))(object)
		env.defaults("AT", start.Add(time.Duration(min(calls, 2))*time.Second).Format(time.RFC3339))(object)
	}
	inEveryWay(t, func(b bench) {
		calls = 0
		b.start(always(stamp), always(containers.defaults("proxy", "v1")), once(containers.defaults("agent", "v1")), once(containers.rewrites("app")))
		template := valueAt(b.stored, "spec.template")
		b.scale()
		if b.change(""); !jsondiff.Equal(valueAt(b.stored, "spec.template"), template) || b.writes != 1 {
			b.t.Errorf("%d writes made %s\nof %s", b.writes, text(valueAt(b.stored, "spec.template")), text(template))
		}
	})
}

func TestARequiredInjectionDoesNotFreezeItsNeighbours(t *testing.T) {
	for _, complaint := range []string{"a policy wants that variable", "field is immutable"} {
		inEveryWay(t, func(b bench) {
			required := env
			if strings.Contains(complaint, "immutable") {
				required = labels
			}
			b.start(once(required.defaults("owner", "me")), always(containers.defaults("proxy", "v1")))
			b.webhooks[1] = always(containers.defaults("proxy", "v2"))
			b.validate = func(_, object map[string]any) error {
				if required.items(object)["owner"] == "" {
					return apierrors.NewBadRequest(complaint)
				}
				return nil
			}
			b.scale()
			b.change("changed containers[name=proxy].image")
			b.has(required, "owner:me")
			b.has(containers, "app:own1 proxy:v2")
		})
	}
}

func TestAnInjectionThatCannotStayIsMadeAsForANewObject(t *testing.T) {
	inEveryWay(t, func(b bench) {
		labels.put(b.config, "volume", "old")
		b.start(once(func(object map[string]any) { env.defaults("MOUNT", labels.items(object)["volume"])(object) }))
		b.validate = func(_, object map[string]any) error {
			if mount := env.items(object)["MOUNT"]; mount != "" && mount != labels.items(object)["volume"] {
				return apierrors.NewBadRequest("no such volume")
			}
			return nil
		}
		labels.put(b.config, "volume", "new")
		b.change("changed containers[name=app].env[name=MOUNT].value")
		b.has(env, "MOUNT:new")
	})
}

func TestReadmissionRenewsAndRemoves(t *testing.T) {
	inEveryWay(t, func(b bench) {
		b.start(once(containers.defaults("agent", "v1")), always(labels.defaults("retired", "1")), once(nodeSelector.defaults("pool", "a")),
			once(nodeSelector.defaults("retired", "1")))
		b.readmit = true
		b.change("")
		b.webhooks = []webhook{once(containers.defaults("agent", "v2")), once(nodeSelector.defaults("pool", "a"))}
		b.change("removed metadata.labels.retired; changed containers[name=agent].image; removed nodeSelector.retired")
		b.has(containers, "agent:v2 app:own1")
		b.has(labels, "")
		b.has(nodeSelector, "pool:a")
		b.change("")
	})
}

func TestReadmissionKeepsAnArgumentThatIsNewOnEveryCall(t *testing.T) {
	inEveryWay(t, func(b bench) {
		calls := 0
		args.put(b.config, "a", "own1")
		b.start(once(func(object map[string]any) {
			calls++
			args.defaults("id", strconv.Itoa(calls))(object)
		}))
		before := args.items(b.stored)["id"]
		b.readmit = true
		b.change("")
		b.has(args, "a:own1 id:"+before)
	})
}

func TestAnInjectionStaysWhereAdmissionRemovedAllOfOurs(t *testing.T) {
	dropsOwn := func(object map[string]any) { env.put(object, "OWN", "") }
	for name, c := range map[string]struct {
		dropper webhook
		proxy   string
	}{"the removal is kept": {once(dropsOwn), "v1"}, "a sidecar is claimed": {always(dropsOwn), "v2"}} {
		t.Run(name, func(t *testing.T) {
			inEveryWay(t, func(b bench) {
				env.put(b.config, "OWN", "own1")
				b.start(once(env.defaults("KEPT", "1")), c.dropper, always(containers.defaults("proxy", "v1")))
				b.webhooks[2] = always(containers.defaults("proxy", c.proxy))
				b.scale()
				b.change("*")
				b.has(env, "KEPT:1")
				b.has(containers, "app:own1 proxy:"+c.proxy)
			})
		})
	}
}

func TestOnlyAPlanAsksAboutAnObjectWithoutInjections(t *testing.T) {
	inEveryWay(t, func(b bench) {
		b.start()
		containers.put(b.config, "app", "own2")
		if b.change(""); b.dryRuns != 1 {
			b.t.Errorf("%d dry runs for an object with no injection", b.dryRuns)
		}
	})
	inEveryWay(t, func(b bench) {
		b.start(always(containers.defaults("proxy", "v1")))
		b.webhooks, b.noDryRuns = []webhook{always(containers.defaults("proxy", "v2"))}, true
		b.scale()
		if b.change(""); b.dryRuns > 0 {
			b.t.Errorf("%d dry runs, though they are switched off", b.dryRuns)
		}
		b.has(containers, "app:own1 proxy:v1")
	})
}

func TestAdmissionThatRefusesDryRunsLosesNothing(t *testing.T) {
	inEveryWay(t, func(b bench) {
		b.start(once(containers.defaults("agent", "v1")))
		b.readmit, b.validate = true, func(map[string]any, map[string]any) error {
			if b.writes == 0 {
				return apierrors.NewBadRequest("the webhook does not support dry run")
			}
			return nil
		}
		b.scale()
		b.writes = 0
		b.change("")
		b.has(containers, "agent:v1 app:own1")
	})
}

func TestAWriteInBetweenIsNotOverwritten(t *testing.T) {
	inEveryWay(t, func(b bench) {
		b.start(once(containers.defaults("agent", "v1")))
		b.fail = func() error {
			b.fail = nil
			b.editAs("operator", "operator", func(object map[string]any) { setAt(object, "metadata.finalizers", []any{"example.com/late"}) })
			return nil
		}
		b.scale()
		b.plan()
		if err := b.apply(); err != nil || len(listAt(b.stored, "metadata.finalizers")) != 1 || valueAt(b.stored, "spec.replicas") != int64(2) {
			b.t.Errorf("got %s (error: %v)", text(b.stored), err)
		}
	})
}

func TestAFailureAfterTakingOwnershipChangesNothing(t *testing.T) {
	b := bench{newTerraform(manifest, deployment), t}
	b.start(always(containers.defaults("proxy", "v1")))
	b.webhooks, b.writes = []webhook{always(containers.defaults("proxy", "v2"))}, 0
	before := b.stored["spec"]
	b.fail = func() error {
		if b.writes == 1 {
			return errCutOff
		}
		return nil
	}
	b.scale()
	if b.plan(); !errors.Is(b.apply(), errCutOff) || !jsondiff.Equal(b.stored["spec"], before) {
		t.Fatalf("the claim made %s", text(b.stored["spec"]))
	}
	setAt(b.config, "spec.replicas", nil)
	if b.plan() {
		t.Errorf("the claimed sidecar shows: %s", text(b.state))
	}
	b.fail = nil
	b.scale()
	b.change("changed containers[name=proxy].image")
	b.has(containers, "app:own1 proxy:v2")
}

func TestOnlyAControllersPartOfAnAtomicListIsNoConflict(t *testing.T) {
	for writer, conflicts := range map[string]bool{ruleUser: false, "person": true} {
		b := bench{newTerraform(manifest, deployment), t}
		tolerations.put(b.config, "a", "own1")
		b.start()
		b.editAs(ruleUser, "operator", tolerations.defaults("pool", "1"))
		b.editAs(writer, "other", tolerations.defaults("more", "1"))
		tolerations.put(b.config, "a", "own2")
		b.plan()
		if err := b.apply(); apierrors.IsConflict(err) != conflicts {
			t.Errorf("after %s: got %v", writer, err)
		} else if !conflicts {
			b.has(tolerations, "a:own2 more:1 pool:1")
		}
	}
}

func TestATakeoverOutlastsTheMemory(t *testing.T) {
	for _, s := range []site{labels, env} {
		inEveryWay(t, func(b bench) {
			b.start(once(s.defaults("tier", "bronze")))
			s.put(b.config, "tier", "bronze")
			b.change("")
			// A plain apply that is refused saves its plan as state, and drops the private part.
			s.put(b.config, "tier", "")
			if b.memory, b.state = (injection.Memory{}), view(b.config); !b.plan() {
				b.t.Error("the removal is forgotten")
			}
		})
	}
}
