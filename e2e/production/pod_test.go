//go:build linux

package production

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
)

// pod is the Deployment's container, run as a process with a loopback address of its own.
type pod struct {
	*lab.Process
	spec corev1.PodSpec
	ip   string
	// root stands for the container's root folder.
	root string
}

func deployment(t *testing.T) *appsv1.Deployment {
	t.Helper()
	return try(cluster.Deployer.Clientset.AppsV1().Deployments(name).Get(t.Context(), name, metav1.GetOptions{})).or(t)
}

// startPod returns once the readiness probe passes. The arguments are the Deployment's, but for the
// root of their paths and the address to listen on. Like the pod, the process has no credentials.
func startPod(t *testing.T) *pod {
	t.Helper()
	p := &pod{spec: deployment(t).Spec.Template.Spec, ip: fmt.Sprintf("127.78.%d.%d", rand.N(256), 1+rand.N(254)), root: t.TempDir()}
	p.syncVolumes(t)
	container := p.spec.Containers[0]
	var args []string
	for _, arg := range container.Args {
		args = append(args, strings.Replace(arg, "=/", "="+p.root+"/", 1))
	}
	p.Process = try(cluster.Spawn([]string{"KUBECONFIG=" + os.DevNull}, try(cluster.Binary()).or(t), append(args, "--bind-address="+p.ip)...)).or(t)
	t.Cleanup(func() { assert.NoError(t, p.Kill()) })
	for _, probe := range []*corev1.Probe{container.LivenessProbe, container.ReadinessProbe} {
		assert.NoError(t, p.WaitFor(t.Context(), probe.HTTPGet.Path, func(context.Context) error {
			_, err := p.get(probe.HTTPGet.Port.StrVal, probe.HTTPGet.Path)
			return err
		}))
	}
	return p
}

// syncVolumes brings the mounted files up to date as the kubelet does, by swapping one link.
func (p *pod) syncVolumes(t *testing.T) {
	t.Helper()
	for _, mount := range p.spec.Containers[0].VolumeMounts {
		volume := p.spec.Volumes[slices.IndexFunc(p.spec.Volumes, func(v corev1.Volume) bool { return v.Name == mount.Name })]
		dir := filepath.Join(p.root, mount.MountPath)
		assert.NoError(t, os.MkdirAll(dir, 0o700))
		version, current := t.TempDir(), filepath.Join(dir, "..data")
		for file, content := range filesOf(t, volume) {
			assert.NoError(t, os.WriteFile(filepath.Join(version, file), content, 0o400))
			if err := os.Symlink(filepath.Join(current, file), filepath.Join(dir, file)); !errors.Is(err, os.ErrExist) {
				assert.NoError(t, err)
			}
		}
		previous, _ := os.Readlink(current)
		assert.NoError(t, errors.Join(os.Symlink(version, current+"_tmp"), os.Rename(current+"_tmp", current), os.RemoveAll(previous)))
	}
}

func filesOf(t *testing.T, volume corev1.Volume) map[string][]byte {
	t.Helper()
	if volume.Secret != nil {
		return secret(t, volume.Secret.SecretName).Data
	}
	files := map[string][]byte{}
	source := try(cluster.Deployer.Clientset.CoreV1().ConfigMaps(name).Get(t.Context(), volume.ConfigMap.Name, metav1.GetOptions{})).or(t)
	for file, content := range source.Data {
		files[file] = []byte(content)
	}
	return files
}

// address returns where the container's port of that name is reached.
func (p *pod) address(port string) string {
	ports := p.spec.Containers[0].Ports
	number := ports[slices.IndexFunc(ports, func(c corev1.ContainerPort) bool { return c.Name == port })].ContainerPort
	return net.JoinHostPort(p.ip, strconv.Itoa(int(number)))
}

func (p *pod) get(port, path string) (string, error) {
	reply, err := http.Get("http://" + p.address(port) + path)
	if err != nil {
		return "", err
	}
	defer reply.Body.Close()
	body, err := io.ReadAll(reply.Body)
	if reply.StatusCode != http.StatusOK {
		return "", fmt.Errorf("%s: %s", path, reply.Status)
	}
	return string(body), err
}

// metric adds up the series that start with the prefix.
func (p *pod) metric(t *testing.T, prefix string) (sum int) {
	t.Helper()
	for line := range strings.Lines(try(p.get("metrics", "/metrics")).or(t)) {
		if fields := strings.Fields(line); strings.HasPrefix(line, prefix) {
			sum += int(try(strconv.ParseFloat(fields[len(fields)-1], 64)).or(t))
		}
	}
	return sum
}

// awaitLog waits until the pod has logged a text that many times.
func (p *pod) awaitLog(t *testing.T, text string, times int) {
	t.Helper()
	assert.NoError(t, p.WaitFor(t.Context(), text, func(context.Context) error {
		if count := strings.Count(p.Log(), text); count < times {
			return fmt.Errorf("logged %d times", count)
		}
		return nil
	}))
}
