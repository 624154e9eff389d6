//go:build linux

package production

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
)

const clients = 8

// load is Terraform, people and a controller writing at once, with every stored object checked.
type load struct {
	t                             *testing.T
	terraform, person, controller *writer
	stop                          func()

	writes, failures atomic.Int64
	// driftChecks counts the times that a field edited by hand was looked up in a record, and hidden those it was found.
	driftChecks, hidden atomic.Int64
	// explained and unexplained count Terraform's writes by whether the record covers the webhook's rewrite.
	explained, unexplained atomic.Int64
}

func startLoad(t *testing.T, namespace string) *load {
	t.Helper()
	l := &load{
		t: t, terraform: terraform(t, namespace, configMaps), person: person(t, namespace, configMaps),
		controller: newWriter(t, cluster.Controller, "platform", namespace, configMaps),
	}
	var stopping atomic.Bool
	var running sync.WaitGroup
	for client := range uint64(clients) {
		running.Go(func() {
			random := rand.New(rand.NewPCG(client, 0))
			for i := 0; !stopping.Load(); i++ {
				l.liveOneLife(fmt.Sprintf("app-%d-%d", client, i), random)
			}
		})
	}
	l.stop = func() {
		stopping.Store(true)
		running.Wait()
	}
	t.Cleanup(l.stop)
	return l
}

// liveOneLife creates an object and edits it a number of times.
func (l *load) liveOneLife(objectName string, random *rand.Rand) {
	ctx := context.WithoutCancel(l.t.Context())
	configured := fields{"data.image": "app:1", "data.setting": "a"}
	drifted := map[string]bool{}
	stored, err := l.terraform.Create(ctx, configMap(objectName), metav1.CreateOptions{})
	for step := 2; l.check(stored, err, configured, drifted) && step <= 12; step++ {
		byHand := fmt.Sprint("by-hand-", step)
		edits := []struct {
			path  string
			patch fields
		}{
			{"data.extra", data("extra", byHand)},
			{"data.setting", data("setting", byHand)},
			{"data.setting", data("setting", nil)},
			{"data.image", data("image", byHand)},
			{"data.image", data("image", "mirror/"+byHand)},
			{"metadata.labels.injected", label("injected", byHand)},
		}
		switch choice := random.IntN(len(edits) + 4); {
		case choice < len(edits):
			drifted[edits[choice].path] = true
			stored, err = l.person.merge(ctx, objectName, edits[choice].patch)
		case choice == len(edits):
			stored, err = l.controller.merge(ctx, objectName, annotation("platform/seen", fmt.Sprint(step)))
		default:
			configured["data.image"] = fmt.Sprint("app:", step)
			apply := label("injected", nil)
			apply["data"] = fields{"image": configured["data.image"], "setting": "a", "extra": nil}
			clear(drifted)
			if stored, err = l.terraform.merge(ctx, objectName, apply); err == nil && hides(stored, "data.image", configured["data.image"]) {
				l.explained.Add(1)
			} else {
				l.unexplained.Add(1)
			}
		}
	}
}

func (l *load) check(stored *object, err error, configured fields, drifted map[string]bool) (succeeded bool) {
	l.writes.Add(1)
	if err != nil {
		l.failures.Add(1)
		l.t.Error("a write failed:", err)
		return false
	}
	assert.Equal(l.t, "the stored selfLink", stored.GetSelfLink(), "")
	for path := range drifted {
		if l.driftChecks.Add(1); hides(stored, path, configured[path]) {
			l.hidden.Add(1)
			l.t.Errorf("the edit of %s is hidden: %v", path, stored.Object)
		}
	}
	return true
}

// await returns after that many more writes.
func (l *load) await(writes int64) {
	l.t.Helper()
	goal := l.writes.Load() + writes
	assert.NoError(l.t, lab.WaitFor(l.t.Context(), "more writes", func(context.Context) error {
		if left := goal - l.writes.Load(); left > 0 {
			return fmt.Errorf("%d are left", left)
		}
		return nil
	}))
}
