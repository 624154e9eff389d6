package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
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
		gaveUp, metricsErr := t.recorderFailures(ctx)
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

// recorderFailures counts the calls that the recorder allowed without doing its work.
func (t testbed) recorderFailures(ctx context.Context) (float64, error) {
	url := regexp.MustCompile(`http://127\.0\.0\.1:\d+/metrics`).FindString(t.recorder.Log())
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return 0, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return sumSeries(string(text), `hooktrail_requests_total\{.*outcome="(?:malformed|too_large|overloaded|error)"`), err
}
