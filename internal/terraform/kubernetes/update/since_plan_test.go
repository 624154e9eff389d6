package update_test

import (
	"errors"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/hooktrail/hooktrail/internal/dryrun"
	"github.com/hooktrail/hooktrail/internal/injection"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/update"
)

// planUpdate creates the resource with an injected element, and plans an update.
func (b bench) planUpdate(s site) {
	b.t.Helper()
	b.start(once(s.defaults("j", "v1")))
	b.scale()
	b.plan()
	b.writes = 0
}

func TestAnEditToWhatThePlanHidStopsTheUpdate(t *testing.T) {
	inEveryList(t, func(b bench, s site) {
		b.planUpdate(s)
		b.editAs("somebody", "kubectl-edit", func(object map[string]any) { s.put(object, "j", "edited") })
		if err := b.apply(); !errors.Is(err, update.ErrChangedSincePlan) || b.writes > 0 || strings.Contains(err.Error(), "edited") {
			b.t.Errorf("got %v after %d writes", err, b.writes)
		}
	})
}

func TestADeletionOfWhatThePlanHidDoesNotStopTheUpdate(t *testing.T) {
	inEveryList(t, func(b bench, s site) {
		b.force = true
		b.planUpdate(s)
		b.editAs("somebody", "kubectl-edit", func(object map[string]any) { s.put(object, "j", "") })
		if err := b.apply(); err != nil {
			b.t.Error(err)
		}
		b.has(s, "a:1 b:1")
	})
}

func TestAFaultOnADryRunStopsTheUpdate(t *testing.T) {
	inEveryList(t, func(b bench, s site) {
		b.planUpdate(s)
		// The first is that of the update, and the second that of a copy.
		for failing := 1; failing <= 2; failing++ {
			b.dryRuns = 0
			b.validate = func(_, _ map[string]any) error {
				if b.dryRuns == failing {
					return apierrors.NewInternalError(errors.New("hunter2"))
				}
				return nil
			}
			if err := b.apply(); !errors.Is(err, dryrun.ErrNoAnswer) || b.writes > 0 || strings.Contains(err.Error(), "hunter2") {
				b.t.Errorf("a fault on dry run %d gives %v after %d writes", failing, err, b.writes)
			}
		}
	})
}

func TestAPanicAfterTheWriteIsReported(t *testing.T) {
	r := injection.Resource{Cluster: lookups{}, Computed: func([]string) bool { panic("hunter2") }}
	sent := map[string]any{"apiVersion": "example.com/v1", "kind": "Widget", "metadata": map[string]any{"name": "app"}}
	result := clone(sent)
	result["spec"] = "injected"
	if _, err := update.Remember(r, sent, result, nil); !errors.Is(err, update.ErrForgotten) || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}
