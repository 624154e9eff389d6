package main

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strconv"

	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hooktrail/hooktrail/e2e/lab"
)

// growthConfig has an object whose webhook adds arguments, and one whose webhook rewrites each key.
const growthConfig = `
variable "each" {}
variable "greeting" { default = "hello" }
resource "kubernetes_deployment_v1" "app" {
  metadata {
    name      = "app"
    namespace = %[1]q
  }
  wait_for_rollout = false
  spec {
    selector { match_labels = { app = "app" } }
    template {
      metadata { labels = { app = "app" } }
      spec {
        container {
          name  = "app"
          image = "nginx:${var.greeting}"
          args  = ["serve"]
        }
      }
    }
  }
}
resource "kubernetes_config_map_v1" "app" {
  metadata {
    name      = "app"
    namespace = %[1]q
    labels    = { greeting = var.greeting }
  }
  data = { for i in setproduct(range(var.each / 10), range(10)) : "key-${join("-", i)}" => "sent" }
}
`

// compareGrowth measures the CPU time of the whole command, with Terraform and the provider, for ten times the injections.
func compareGrowth(ctx context.Context, s sizes, report func(row)) error {
	return onTestbed(ctx, lab.Options{}, func(t testbed) error {
		few, fewErr := t.growthCost(ctx, s.injections)
		many, manyErr := t.growthCost(ctx, 10*s.injections)
		if err := errors.Join(fewErr, manyErr); err != nil {
			return err
		}
		for i, what := range []string{"plan", "update"} {
			report(ratio(fmt.Sprintf("%s, CPU for %d injections to %d", what, 10*s.injections, s.injections), many[i], few[i], "s", 10*linearSlack))
		}
		return nil
	})
}

// growthCost returns the CPU seconds of a plan and of an update.
func (t testbed) growthCost(ctx context.Context, injections int) (seconds [2]float64, err error) {
	e := &estate{testbed: t, each: injections}
	if e.namespace, err = t.namespace(ctx, withRecorder); err != nil {
		return seconds, err
	}
	err = t.AddWebhook(ctx, lab.Webhook{
		Name: "many-" + e.namespace, Namespace: e.namespace, Resources: []string{"deployments", "configmaps"}, CoarsePatch: true,
		Edit: func(object *unstructured.Unstructured, _ *admissionv1.AdmissionRequest) error {
			return injectMany(object.Object, injections)
		},
	})
	if err == nil {
		e.workspace, err = t.NewWorkspace(ctx, lab.WorkspaceOptions{Config: fmt.Sprintf(growthConfig, e.namespace)})
	}
	wrapped := contender{workspace: e.workspace, prefixed: true, shows: "on 2 objects"}
	if err == nil {
		err = e.run(ctx, wrapped, []string{"apply", "-auto-approve"}, (*exec.Cmd).Run)
	}
	for i, args := range [][]string{{"plan", "-detailed-exitcode"}, {"apply", "-auto-approve", "-var=greeting=new"}} {
		if err == nil {
			err = e.run(ctx, wrapped, args, func(cmd *exec.Cmd) error {
				err := cmd.Run()
				seconds[i] = (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
				return err
			})
		}
	}
	return seconds, err
}

func injectMany(object map[string]any, count int) error {
	data, _ := object["data"].(map[string]any)
	for key := range data {
		data[key] = "rewritten"
	}
	containers, _, err := unstructured.NestedFieldNoCopy(object, "spec", "template", "spec", "containers")
	if list, _ := containers.([]any); len(list) > 0 {
		args := []any{"serve"}
		for i := range count {
			args = append(args, "--flag-"+strconv.Itoa(i))
		}
		list[0].(map[string]any)["args"] = args
	}
	return err
}
