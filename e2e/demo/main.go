// Command demo shows a false Terraform diff, its cure, and an injector's upgrade on a throwaway cluster. It checks each thing that it
// claims, and fails if one does not hold.
package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"

	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hooktrail/hooktrail/e2e/lab"
)

//go:embed main.tf
var configuration string

func main() {
	// With SIGPIPE caught, `make demo | head` still stops the cluster.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	err := run(ctx, os.Stdout)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, out io.Writer) (err error) {
	cli := lab.Terraform
	if _, err := lab.Tool(string(cli)); err != nil {
		cli = lab.OpenTofu
	}
	fmt.Fprintln(out, "Starting etcd, kube-apiserver, and a webhook that injects a label and a sidecar.")
	cluster, err := lab.Start(ctx, lab.Options{})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, cluster.Stop()) }()
	platform := &injector{}
	if err := cluster.AddWebhook(ctx, lab.Webhook{Name: "platform", Resources: []string{"deployments"}, Edit: platform.inject}); err != nil {
		return err
	}
	workspace, err := cluster.NewWorkspace(ctx, lab.WorkspaceOptions{Name: "demo", Config: configuration, CLI: cli})
	if err != nil {
		return err
	}
	stage := stage{cluster: cluster, workspace: workspace, injector: platform, cli: string(cli), out: out}
	for _, scene := range script(string(cli)) {
		if err := stage.play(ctx, scene); err != nil {
			return err
		}
	}
	fmt.Fprintln(out, "\nEvery claim above was checked. Stopping the cluster.")
	return nil
}

const oldProxy, newProxy = "envoy:1.36", "envoy:1.37"

// injector adds a label, and a sidecar unless there is one.
type injector struct{ isUpgraded atomic.Bool }

func (i *injector) inject(object *unstructured.Unstructured, _ *admissionv1.AdmissionRequest) error {
	if err := unstructured.SetNestedField(object.Object, "42", "metadata", "labels", "cost-center"); err != nil {
		return err
	}
	path := []string{"spec", "template", "spec", "containers"}
	containers, _, err := unstructured.NestedSlice(object.Object, path...)
	if err != nil {
		return err
	}
	for _, container := range containers {
		if fields, _ := container.(map[string]any); fields["name"] == "proxy" {
			return nil
		}
	}
	image := oldProxy
	if i.isUpgraded.Load() {
		image = newProxy
	}
	return unstructured.SetNestedSlice(object.Object, append(containers, map[string]any{"name": "proxy", "image": image}), path...)
}
