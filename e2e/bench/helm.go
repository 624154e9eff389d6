package main

import (
	"context"
	"fmt"

	"github.com/hooktrail/hooktrail/e2e/lab"
)

const releasesConfig = `
variable "each" {}
resource "helm_release" "app" {
  count     = var.each
  name      = "app-${count.index}"
  namespace = %q
  chart     = "./chart"
  wait      = false
}
`

// tenObjects is a chart's template with five Deployments and five ConfigMaps.
const tenObjects = `{{ range until 5 }}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: "{{ $.Release.Name }}-{{ . }}"}
data: {greeting: hello}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: "{{ $.Release.Name }}-{{ . }}"}
spec:
  selector: {matchLabels: {app: app}}
  template:
    metadata: {labels: {app: app}}
    spec: {containers: [{name: app, image: "nginx:1.29"}]}
{{ end }}`

// compareReleases plans Helm releases whose objects all have an injected label and a record.
func compareReleases(ctx context.Context, s sizes, report func(row)) error {
	return onTestbed(ctx, lab.Options{AuditPolicy: providerRequests}, func(t testbed) (err error) {
		e := &estate{testbed: t, each: max(s.resources/10, 1)}
		if e.namespace, err = t.namespace(ctx, withRecorder, withLabel); err != nil {
			return err
		}
		e.workspace, err = t.NewWorkspace(ctx, lab.WorkspaceOptions{Config: fmt.Sprintf(releasesConfig, e.namespace), Files: map[string]string{
			"chart/Chart.yaml": "{apiVersion: v2, name: app, version: 1.0.0}", "chart/templates/all.yaml": tenObjects,
		}})
		if err == nil {
			err = succeeded(e.workspace.Plain(ctx, "apply", "-auto-approve", fmt.Sprint("-var=each=", e.each)))
		}
		if err != nil {
			return err
		}
		// Under --heal, a false finding would fail the run.
		healing := contender{workspace: e.workspace.As(t.Deployer, "HOOKTRAIL_HEAL=1"), prefixed: true}
		ours, plain, err := e.takeTurns(ctx, 3*s.rounds, always(e.emptyPlan()), healing, contender{workspace: e.workspace})
		if err == nil {
			report(ratio(fmt.Sprintf("plan, %d releases with %d objects, to plain", e.each, 10*e.each), ours.seconds, plain.seconds, "s", 1.3))
		}
		return err
	})
}
