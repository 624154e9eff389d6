package lab

import (
	"context"
	"errors"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
)

// A barrier is a webhook or policy that refuses one probe. The API server learns of each kind of configuration through
// one ordered watch, so when it enforces a barrier made now, it knows every earlier change of that kind.

const barrierResource = "podtemplates"

// barrierName sorts first, which keeps the probe away from other webhooks.
func barrierName() string { return "0-0-barrier-" + rand.String(10) }

// awaitBarrier returns once the barrier refuses a dry run of the PodTemplate that has its name.
func (c *Cluster) awaitBarrier(ctx context.Context, name string) error {
	probe := &corev1.PodTemplate{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Template:   corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "probe", Image: "probe"}}}},
	}
	return WaitFor(ctx, "the API server to load its admission settings", func(ctx context.Context) error {
		_, err := c.Deployer.Clientset.CoreV1().PodTemplates("default").
			Create(ctx, probe, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
		if err != nil && strings.Contains(err.Error(), name) && strings.Contains(err.Error(), " denied ") {
			return nil
		}
		return errors.Join(errors.New("the probe met no barrier"), err)
	})
}
