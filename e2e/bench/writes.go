package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/record"
)

// typedManager is the field manager of Terraform's typed resources.
const typedManager = "HashiCorp"

const webhookCalls = "apiserver_admission_webhook_request_total"

func deployment(name string) *appsv1.Deployment {
	labels := map[string]string{"app": name}
	var pod corev1.PodSpec
	for c := range 3 {
		container := corev1.Container{
			Name: fmt.Sprint("app-", c), Image: "registry.example.com/shop/app:1.2.3",
			Ports: []corev1.ContainerPort{{ContainerPort: 8080 + int32(c)}},
		}
		for v := range 5 {
			container.Env = append(container.Env, corev1.EnvVar{Name: fmt.Sprint("SETTING_", v), Value: "https://shop.example.com/api"})
		}
		pod.Containers = append(pod.Containers, container)
	}
	return &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels},
		Spec: appsv1.DeploymentSpec{
			Selector: &metav1.LabelSelector{MatchLabels: labels},
			Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: pod},
		},
	}
}

// arm is one way through admission.
type arm struct {
	namespace    string
	milliseconds []float64
	last         *appsv1.Deployment
}

// race times creations through each set of webhooks, in shuffled turns, and counts the calls of the recorder.
func (t testbed) race(ctx context.Context, writes int, manager string, webhooks ...[]string) (arms []arm, calls float64, err error) {
	arms = make([]arm, len(webhooks))
	for i := range arms {
		if arms[i].namespace, err = t.namespace(ctx, webhooks[i]...); err != nil {
			return nil, 0, err
		}
	}
	before, err := t.recorderCount(ctx, webhookCalls)
	if err != nil {
		return nil, 0, err
	}
	object, options := deployment("app"), metav1.CreateOptions{FieldManager: manager}
	turns, warmUp := rand.New(rand.NewPCG(1, 1)), writes/10
	for round := -warmUp; round < writes; round++ {
		object.Name = fmt.Sprint("app-", warmUp+round)
		for _, i := range turns.Perm(len(arms)) {
			a, start := &arms[i], time.Now()
			if a.last, err = t.Deployer.Clientset.AppsV1().Deployments(a.namespace).Create(ctx, object, options); err != nil {
				return nil, 0, err
			}
			if round >= 0 {
				a.milliseconds = append(a.milliseconds, time.Since(start).Seconds()*1000)
			}
		}
	}
	after, err := t.recorderCount(ctx, webhookCalls)
	return arms, (after - before) / float64(warmUp+writes), err
}

func compareWrites(ctx context.Context, s sizes, report func(row)) error {
	return onTestbed(ctx, lab.Options{}, func(t testbed) error {
		arms, calls, err := t.race(ctx, s.writes, typedManager,
			[]string{withRecorder}, []string{withFloor}, []string{withRecorder, withSidecar}, []string{withFloor, withSidecar})
		if err != nil {
			return err
		}
		text := arms[2].last.Annotations[record.Annotation]
		if text == "" || calls != 4 || arms[1].last.Labels["first"] == "" || arms[1].last.Labels["last"] == "" {
			return errors.New("an arm did not meet its two webhooks")
		}
		metrics, err := t.recorderMetrics(ctx)
		if err != nil {
			return err
		}
		perCall := sumSeries(metrics, `hooktrail_request_duration_seconds_sum\{`) / sumSeries(metrics, `hooktrail_request_duration_seconds_count\{`)
		for i, injected := range []string{"nothing injected", "sidecar injected"} {
			ours, floor := arms[2*i].milliseconds, arms[2*i+1].milliseconds
			middle := ratio("write, "+injected+", median, to the floor", median(ours), median(floor), "ms", 1.25)
			middle.detail += fmt.Sprintf("; %.2f ms in the two handlers, on average over both cases", 2*perCall*1000)
			report(middle)
			report(ratio("write, "+injected+", p99, to the floor", quantile(ours, 0.99), quantile(floor, 0.99), "ms", 1.5))
		}
		report(row{what: "record of a sidecar", value: float64(len(text)), limit: 2048, unit: "bytes"})

		if arms, calls, err = t.race(ctx, s.writes, "kubectl-create", []string{withRecorder}, nil); err != nil {
			return err
		}
		report(row{what: "write by another, webhook calls", value: calls, unit: "calls"})
		report(ratio("write by another, median, to no recorder", median(arms[0].milliseconds), median(arms[1].milliseconds), "ms", 1.2))
		return nil
	})
}
