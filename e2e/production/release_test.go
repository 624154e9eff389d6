//go:build linux

package production

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
)

const (
	chart = "../../charts/hooktrail"
	// name is that of the release, its namespace and most of its objects.
	name = "hooktrail"

	snapshotConfiguration = "0-hooktrail-snapshot"

	// patient keeps a slow machine from looking like an outage, in tests that expect every write to be recorded.
	patient = "--set=webhook.timeoutSeconds=30"
)

func helm(args ...string) (string, error) {
	program, err := lab.Tool("helm")
	if err != nil {
		return "", err
	}
	cmd := exec.Command(program, append(args, "--namespace="+name)...)
	cmd.Env = cluster.Deployer.Environ()
	done, err := lab.Run(cmd)
	if err == nil && done.ExitCode != 0 {
		err = fmt.Errorf("helm %s: %s", strings.Join(args, " "), done.Stderr)
	}
	return done.Stdout, err
}

// release is an installed chart. It is removed when its test ends.
type release struct {
	t       *testing.T
	service *service
	// pods are the ones that are meant to be running.
	pods []*pod
}

// installChart runs Helm, and starts no pod.
func installChart(t *testing.T, flags ...string) *release {
	t.Helper()
	return installBy(t, func() { try(helm(append([]string{"install", name, chart, "--create-namespace"}, flags...)...)).or(t) })
}

func installBy(t *testing.T, install func()) *release {
	t.Helper()
	t.Cleanup(func() {
		_, err := helm("uninstall", name, "--ignore-not-found")
		assert.NoError(t, errors.Join(err, cluster.SyncWebhooks(context.WithoutCancel(t.Context()))))
	})
	install()
	return &release{t: t, service: forwardService(t)}
}

// install returns once the release's pods record writes.
func install(t *testing.T, flags ...string) *release {
	t.Helper()
	r := installChart(t, flags...)
	r.startPods()
	r.awaitRecording()
	return r
}

func (r *release) upgrade(flags ...string) {
	r.t.Helper()
	try(helm(append([]string{"upgrade", name, chart}, flags...)...)).or(r.t)
	assert.NoError(r.t, cluster.SyncWebhooks(r.t.Context()))
}

// startPods starts as many as the Deployment lacks.
func (r *release) startPods() {
	r.t.Helper()
	for len(r.pods) < int(*deployment(r.t).Spec.Replicas) {
		r.pods = append(r.pods, startPod(r.t))
	}
	r.service.sendTo(r.pods...)
}

// killPods ends the first pods at once. The Service goes on sending to them, as it does until a probe fails.
func (r *release) killPods(count int) {
	r.t.Helper()
	for _, p := range r.pods[:count] {
		assert.NoError(r.t, p.Kill())
	}
	r.pods = r.pods[count:]
}

// rollPods replaces the pods one by one, each after its successor is ready.
func (r *release) rollPods() {
	r.t.Helper()
	for i, old := range r.pods {
		r.pods[i] = startPod(r.t)
		r.service.sendTo(r.pods...)
		assert.NoError(r.t, old.Signal(syscall.SIGTERM))
		// The next need not wait for this one to drain.
		defer func() { assert.NoError(r.t, old.Stop()) }()
	}
}

// awaitRecording waits until both hooks answer, with a key in common.
func (r *release) awaitRecording() {
	r.t.Helper()
	probe := terraform(r.t, probeNamespace, configMaps)
	assert.NoError(r.t, lab.WaitFor(r.t.Context(), "a recorded write", func(ctx context.Context) error {
		object, err := probe.Create(ctx, configMap("probe"), metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
		if err == nil && entriesOf(object) != injectedEntries {
			err = fmt.Errorf("the record has %q", entriesOf(object))
		}
		return err
	}))
}

// metric adds up the pods' series that start with the prefix.
func (r *release) metric(prefix string) (sum int) {
	r.t.Helper()
	for _, p := range r.pods {
		sum += p.metric(r.t, prefix)
	}
	return sum
}

func secret(t *testing.T, secretName string) *corev1.Secret {
	t.Helper()
	return try(cluster.Deployer.Clientset.CoreV1().Secrets(name).Get(t.Context(), secretName, metav1.GetOptions{})).or(t)
}
