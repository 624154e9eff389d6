//go:build linux

package production

import (
	"crypto/rand"
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
)

// interruptible is [inject] with an action that runs once, between the two calls of the next write.
type interruptible struct{ action atomic.Pointer[func()] }

func (i *interruptible) inject(o *object, request *admissionv1.AdmissionRequest) error {
	if action := i.action.Swap(nil); action != nil {
		(*action)()
	}
	return inject(o, request)
}

func (i *interruptible) kill(t *testing.T, pods ...*pod) {
	i.action.Store(new(func() {
		for _, p := range pods {
			assert.Equal(t, "killing a pod", p.Kill(), nil)
		}
	}))
}

func TestNoFaultFailsAWriteOrHidesDrift(t *testing.T) {
	const perPhase, leastWrites = 250, 5000
	r := install(t)
	var between interruptible
	l := startLoad(t, namespaceWith(t, "faults", between.inject))
	signalPods := func(signal os.Signal) {
		for _, p := range r.pods {
			assert.NoError(t, p.Signal(signal))
		}
	}
	// Replicas learn of a change one after the other.
	syncPods := func(logged string) {
		for _, p := range r.pods {
			before := strings.Count(p.Log(), logged)
			p.syncVolumes(t)
			p.awaitLog(t, logged, before+1)
			l.await(perPhase)
		}
	}
	for _, fault := range []struct {
		name  string
		cause func()
	}{
		{"none", func() {}},
		{"one replica killed", func() { r.killPods(1); l.await(perPhase) }},
		{"both killed", func() { r.killPods(2); l.await(perPhase) }},
		{"both hang", func() { signalPods(syscall.SIGSTOP); l.await(2 * clients); signalPods(syscall.SIGCONT) }},
		{"both die between two calls", func() { between.kill(t, r.pods...); l.await(perPhase); r.killPods(2) }},
		{"rolling update", func() { r.upgrade("--set=logLevel=debug"); r.rollPods() }},
		{"new authority and certificate", func() {
			kubectl(t, "-n", name, "delete", "secret", "hooktrail-tls")
			r.upgrade()
			syncPods("Updated current TLS certificate")
		}},
		{"new key with no overlap", func() { setKeys(t, newKey()); syncPods("Reloaded the keys") }},
	} {
		writes, unexplained := l.writes.Load(), l.unexplained.Load()
		fault.cause()
		r.startPods()
		r.awaitRecording()
		l.await(perPhase)
		t.Logf("%s: %d writes, %d of Terraform's left unexplained", fault.name, l.writes.Load()-writes, l.unexplained.Load()-unexplained)
	}
	l.await(leastWrites - l.writes.Load())
	l.stop()
	t.Logf("%d writes, %d failed; %d checks of a field edited by hand, %d hidden", l.writes.Load(), l.failures.Load(), l.driftChecks.Load(), l.hidden.Load())
	if l.explained.Load() == 0 || l.unexplained.Load() == 0 {
		t.Errorf("%d writes were explained and %d were not, so the recorder or the faults had no effect", l.explained.Load(), l.unexplained.Load())
	}
}

func newKey() string { return rand.Text() + rand.Text() }

func setKeys(t *testing.T, keys ...string) {
	t.Helper()
	stored := secret(t, "hooktrail-keys")
	stored.Data["keys"] = []byte(strings.Join(keys, "\n"))
	try(cluster.Deployer.Clientset.CoreV1().Secrets(name).Update(t.Context(), stored, metav1.UpdateOptions{})).or(t)
}

func TestTheTwoCallsMayReachDifferentReplicas(t *testing.T) {
	// Each hook has connections of its own, so the first write's two are dealt to different pods.
	r := installChart(t, patient)
	w := terraform(t, namespaceWith(t, "replicas", inject), configMaps)
	r.startPods()
	assert.Equal(t, "entries", entriesOf(w.create(t, configMap("first"))), injectedEntries)
	for _, p := range r.pods {
		assert.Equal(t, "calls of one pod", p.metric(t, "hooktrail_requests_total"), 1)
	}

	// A key that is added second, then moved first, is known to every replica at each step.
	old, next := string(secret(t, "hooktrail-keys").Data["keys"]), newKey()
	for step, keys := range [][]string{{old, next}, {next, old}, {next}} {
		setKeys(t, keys...)
		for _, p := range r.pods {
			p.syncVolumes(t)
			p.awaitLog(t, "Reloaded the keys", step+1)
			assert.Equal(t, "entries during a rotation", entriesOf(w.create(t, configMap(strings.ToLower(rand.Text())))), injectedEntries)
		}
	}
	assert.Equal(t, "lost snapshots", r.metric("hooktrail_snapshots_lost_total"), 0)
}

func TestADeathBetweenTheCallsLeavesNothingBehind(t *testing.T) {
	r := install(t, patient)
	var between interruptible
	namespace := namespaceWith(t, "death", between.inject)
	w := terraform(t, namespace, configMaps)
	between.kill(t, r.pods...)
	w.create(t, configMap("app"))
	if stored := kubectl(t, "-n", namespace, "get", "configmap/app", "-o", "json", "--show-managed-fields"); strings.Contains(stored, "hooktrail") {
		t.Errorf("the recorder left a trace:\n%s", stored)
	}
	r.killPods(2)
	r.startPods()
	r.awaitRecording()
	assert.Equal(t, "the next write hides the rewrite", hides(w.edit(t, "app", data("image", "app:2")), "data.image", "app:2"), true)
}

func TestAnEditDuringAnOutageShowsInThePlan(t *testing.T) {
	r := install(t, patient)
	namespace := namespaceWith(t, "outage", inject)
	workspace := applied(t, namespace)
	byHand := person(t, namespace, configMaps)

	r.killPods(2)
	byHand.edit(t, "typed", label("injected", "edited-typed"))
	byHand.edit(t, "manifest", data("image", "mirror/edited-manifest"))
	wantPlanShows(t, workspace, "edited-typed", "edited-manifest")

	r.startPods()
	r.awaitRecording()
	controller := newWriter(t, cluster.Controller, "platform", namespace, configMaps)
	controller.edit(t, "typed", annotation("platform/seen", "yes"))
	controller.edit(t, "manifest", annotation("platform/seen", "yes"))
	wantPlanShows(t, workspace, "edited-typed", "edited-manifest")
}

// applied returns a workspace with the ConfigMaps "typed" and "manifest", and an empty plan.
func applied(t *testing.T, namespace string) *lab.Workspace {
	t.Helper()
	workspace := try(cluster.NewWorkspace(t.Context(), lab.WorkspaceOptions{Name: namespace, Env: []string{"TF_VAR_ns=" + namespace}, Config: `
variable "ns" { type = string }

resource "kubernetes_config_map_v1" "typed" {
  metadata {
    name      = "typed"
    namespace = var.ns
  }
  data = { setting = "a" }
}

resource "kubernetes_manifest" "manifest" {
  manifest = {
    apiVersion = "v1"
    kind       = "ConfigMap"
    metadata   = { name = "manifest", namespace = var.ns }
    data       = { image = "app:1", setting = "a" }
  }
}
`})).or(t)
	for _, args := range [][]string{{"apply", "-auto-approve"}, {"plan", "-detailed-exitcode"}} {
		lab.Expect(t, 0)(workspace.Wrapped(t.Context(), args...))
	}
	return workspace
}

func wantPlanShows(t *testing.T, workspace *lab.Workspace, values ...string) {
	t.Helper()
	plan := try(workspace.Wrapped(t.Context(), "plan", "-detailed-exitcode")).or(t)
	assert.Equal(t, "the plan's exit status", plan.ExitCode, 2)
	for _, value := range values {
		assert.Contains(t, "the plan", plan.Stdout, value)
	}
}
