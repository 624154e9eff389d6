package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	applyv1 "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/hooktrail/hooktrail/e2e/lab"
)

// resourceBlocks take an alias's number and a namespace.
var resourceBlocks = map[string]string{
	"typed": `resource "kubernetes_config_map_v1" "r%[1]d" {
  provider = kubernetes.p%[1]d
  count    = var.each
  metadata {
    name      = "item-%[1]d-${count.index}"
    namespace = %[2]q
    labels    = { app = "shop" }
  }
  data = { greeting = "hello" }
}
`,
	"manifest": `resource "kubernetes_manifest" "r%[1]d" {
  provider = kubernetes.p%[1]d
  count    = var.each
  manifest = {
    apiVersion = "v1"
    kind       = "ConfigMap"
    metadata   = { name = "item-%[1]d-${count.index}", namespace = %[2]q, labels = { app = "shop" } }
    data       = { greeting = "hello" }
  }
}
`,
}

const (
	variables = `variable "each" { default = 1 }
variable "ignored" {
  type    = list(string)
  default = []
}
`
	providerBlock = `provider "kubernetes" {
  alias         = "p%d"
  ignore_labels = var.ignored
}
`
)

// estate is a workspace of ConfigMaps, each with an injected label, spread evenly over provider aliases.
type estate struct {
	testbed
	workspace       *lab.Workspace
	kind, namespace string
	aliases, each   int
}

// newEstate applies one resource for each alias.
func (t testbed) newEstate(ctx context.Context, kind string, aliases int) (_ *estate, err error) {
	e := &estate{testbed: t, kind: kind, aliases: aliases, each: 1}
	if e.namespace, err = t.namespace(ctx, withRecorder, withLabel); err != nil {
		return nil, err
	}
	var config strings.Builder
	for alias := range aliases {
		fmt.Fprintf(&config, providerBlock, alias)
		fmt.Fprintf(&config, resourceBlocks[kind], alias, e.namespace)
	}
	if e.workspace, err = t.NewWorkspace(ctx, lab.WorkspaceOptions{Config: variables + config.String()}); err != nil {
		return nil, err
	}
	result, err := e.workspace.Wrapped(ctx, "apply", "-auto-approve")
	if err == nil && result.ExitCode != 0 {
		err = fmt.Errorf("the apply failed:\n%s", result.Output)
	}
	return e, err
}

// grow creates further objects directly, and copies the applied resources' state for them. An apply would take minutes.
func (e *estate) grow(ctx context.Context, resources int) error {
	text, err := os.ReadFile(filepath.Join(e.workspace.Dir, "terraform.tfstate"))
	if err != nil {
		return err
	}
	var state map[string]any
	if err := json.Unmarshal(text, &state); err != nil {
		return err
	}
	var writes errgroup.Group
	writes.SetLimit(8)
	for _, block := range state["resources"].([]any) {
		resource := block.(map[string]any)
		instances, prefix := resource["instances"].([]any), "item-"+resource["name"].(string)[1:]+"-"
		first, _ := json.Marshal(instances[0]) // It was decoded from JSON.
		for i := e.each; i < resources/e.aliases; i++ {
			name := fmt.Sprint(prefix, i)
			renamed := strings.NewReplacer(prefix+"0", name, `"index_key":0`, fmt.Sprint(`"index_key":`, i)).Replace(string(first))
			instances = append(instances, json.RawMessage(renamed))
			writes.Go(func() error { return e.create(ctx, name) })
		}
		resource["instances"] = instances
	}
	if err := writes.Wait(); err != nil {
		return err
	}
	e.each = resources / e.aliases
	if text, err = json.Marshal(state); err != nil {
		return err
	}
	return e.workspace.WriteFile("terraform.tfstate", string(text))
}

// create writes as the provider would.
func (e *estate) create(ctx context.Context, name string) (err error) {
	client := e.Deployer.Clientset.CoreV1().ConfigMaps(e.namespace)
	labels, data := map[string]string{"app": "shop"}, map[string]string{"greeting": "hello"}
	if e.kind == "manifest" {
		_, err = client.Apply(ctx, applyv1.ConfigMap(name, e.namespace).WithLabels(labels).WithData(data), metav1.ApplyOptions{FieldManager: "Terraform"})
		return err
	}
	object := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels}, Data: data}
	_, err = client.Create(ctx, object, metav1.CreateOptions{FieldManager: typedManager})
	return err
}

// plan hands measure a plan to run, which must be empty. Plain Terraform ignores the
// injected label, so that it is not slowed by a diff; hooktrail must hide it on every object.
func (e *estate) plan(ctx context.Context, wrapped bool, measure func(*exec.Cmd) error) error {
	line := []string{e.workspace.Program, "plan", "-detailed-exitcode", fmt.Sprint("-var=each=", e.each)}
	if e.kind == "manifest" {
		// Otherwise Terraform fills its ten slots from one alias, and waits for that provider's rate limit.
		line = append(line, fmt.Sprint("-parallelism=", e.each*e.aliases))
	}
	var want string
	if wrapped {
		binary, err := e.Binary()
		if err != nil {
			return err
		}
		line, want = append([]string{binary, "run", "--"}, line...), fmt.Sprintf("on %d objects", e.each*e.aliases)
	} else {
		line = append(line, `-var=ignored=["cost-center"]`)
	}
	var output strings.Builder
	cmd := e.workspace.Command(ctx, line[0], line[1:]...)
	cmd.Stdout, cmd.Stderr = &output, &output
	err := measure(cmd)
	if err == nil && !strings.Contains(output.String(), want) {
		err = fmt.Errorf("the output lacks %q", want)
	}
	if err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, output.String()[max(0, output.Len()-2000):])
	}
	return nil
}
