package main

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/record"
)

// sustainLoad has each client create a Deployment that gets a sidecar, and update it without pause.
func sustainLoad(ctx context.Context, s sizes, report func(row)) error {
	return onTestbed(ctx, lab.Options{}, func(t testbed) error {
		namespace, err := t.namespace(ctx, withRecorder, withSidecar)
		if err != nil {
			return err
		}
		client := t.Deployer.Clientset.AppsV1().Deployments(namespace)
		var writes, failed atomic.Int64
		var clients sync.WaitGroup
		start := time.Now()
		for c := range s.clients {
			clients.Go(func() {
				name := fmt.Sprint("app-", c)
				stored, err := client.Create(ctx, deployment(name), metav1.CreateOptions{FieldManager: typedManager})
				for replicas := 2; ; replicas++ {
					if writes.Add(1); err != nil || stored.Annotations[record.Annotation] == "" {
						failed.Add(1)
					}
					if time.Since(start) > s.loadTime || ctx.Err() != nil {
						return
					}
					patch := fmt.Appendf(nil, `{"spec":{"replicas":%d}}`, replicas)
					stored, err = client.Patch(ctx, name, types.MergePatchType, patch, metav1.PatchOptions{FieldManager: typedManager})
				}
			})
		}
		clients.Wait()
		rate := float64(writes.Load()) / time.Since(start).Seconds()

		failedOpen, countErr := t.recorderCount(ctx, "apiserver_admission_webhook_fail_open_count")
		metrics, metricsErr := t.recorderMetrics(ctx)
		gaveUp := sumSeries(metrics, `hooktrail_requests_total\{.*outcome="(?:malformed|too_large|overloaded|error)"`)
		peak, memoryErr := t.recorder.PeakResident()
		if err := errors.Join(countErr, metricsErr, memoryErr); err != nil {
			return err
		}
		what := fmt.Sprintf("%d clients for %s", s.clients, s.loadTime)
		report(row{
			what: what + ", errors", value: float64(failed.Load()) + failedOpen + gaveUp, unit: "errors",
			detail: fmt.Sprintf("%d writes, %.0f a second; %d failed or unrecorded, %.0f calls failed open, %.0f given up",
				writes.Load(), rate, failed.Load(), failedOpen, gaveUp),
		})
		report(row{what: what + ", peak resident", value: peak, limit: 100, unit: "MB"})
		return nil
	})
}
