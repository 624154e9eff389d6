package main

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	applyv1 "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/record"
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
  data = { greeting = var.greeting }
}
`,
	"manifest": `resource "kubernetes_manifest" "r%[1]d" {
  provider = kubernetes.p%[1]d
  count    = var.each
  manifest = {
    apiVersion = "v1"
    kind       = "ConfigMap"
    metadata   = { name = "item-%[1]d-${count.index}", namespace = %[2]q, labels = { app = "shop" } }
    data       = { greeting = var.greeting }
  }
}
`,
}

const (
	variables = `variable "each" { default = 1 }
variable "greeting" { default = "hello" }
variable "turn" { default = 0 }
resource "terraform_data" "turn" { input = var.turn }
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

// layout says what an estate is made of.
type layout struct {
	// kind is a key of resourceBlocks.
	kind    string
	aliases int
	// unrecorded estates were applied by plain Terraform, in a namespace without the recorder.
	unrecorded bool
	// relabelled estates get their label on updates too.
	relabelled bool
}

// estate is a workspace of ConfigMaps, each with an injected label, spread evenly over provider aliases.
type estate struct {
	testbed
	layout
	workspace *lab.Workspace
	namespace string
	each      int
}

// newEstate applies one resource for each alias.
func (t testbed) newEstate(ctx context.Context, l layout) (_ *estate, err error) {
	e := &estate{testbed: t, layout: l, each: 1}
	webhooks := []string{withRecorder, withLabel}
	if l.relabelled {
		webhooks[1] = withRelabel
	}
	if l.unrecorded {
		webhooks = webhooks[1:]
	}
	if e.namespace, err = t.namespace(ctx, webhooks...); err != nil {
		return nil, err
	}
	if e.workspace, err = t.NewWorkspace(ctx, lab.WorkspaceOptions{Config: e.config()}); err != nil {
		return nil, err
	}
	if l.unrecorded {
		return e, succeeded(e.workspace.Plain(ctx, "apply", "-auto-approve"))
	}
	return e, succeeded(e.workspace.Wrapped(ctx, "apply", "-auto-approve"))
}

func (e *estate) config() string {
	var config strings.Builder
	for alias := range e.aliases {
		fmt.Fprintf(&config, providerBlock, alias)
		fmt.Fprintf(&config, resourceBlocks[e.kind], alias, e.namespace)
	}
	return variables + config.String()
}

func succeeded(result lab.Result, err error) error {
	if err == nil && result.ExitCode != 0 {
		return fmt.Errorf("the apply failed:\n%s", result.Output)
	}
	return err
}

func (e *estate) state() ([]byte, error) {
	return os.ReadFile(filepath.Join(e.workspace.Dir, "terraform.tfstate"))
}

// grow creates further objects directly, and copies the applied resources' state for them. An apply would take minutes.
func (e *estate) grow(ctx context.Context, resources int) error {
	text, err := e.state()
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
		if resource["type"] == "terraform_data" {
			continue
		}
		instances, prefix := make([]any, resources/e.aliases), "item-"+resource["name"].(string)[1:]+"-"
		copy(instances, resource["instances"].([]any))
		first, err := e.Deployer.Clientset.CoreV1().ConfigMaps(e.namespace).Get(ctx, prefix+"0", metav1.GetOptions{})
		if err != nil {
			return err
		}
		for i := e.each; i < len(instances); i++ {
			writes.Go(func() error {
				created, err := e.create(ctx, fmt.Sprint(prefix, i))
				if err == nil {
					instances[i] = instanceFor(created, i, instances[0].(map[string]any), first)
				}
				return err
			})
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

// instanceFor rewrites the state of one object for another.
func instanceFor(object *corev1.ConfigMap, index int, model map[string]any, of *corev1.ConfigMap) json.RawMessage {
	// The state of a manifest has the record, whose signature is the object's own.
	quotedRecord := func(of *corev1.ConfigMap) string {
		text, _ := json.Marshal(of.Annotations[record.Annotation]) // It is a string.
		return string(text)
	}
	rename := strings.NewReplacer(quotedRecord(of), quotedRecord(object), of.Name, object.Name, string(of.UID), string(object.UID))
	encoded, _ := model["private"].(string)
	private, _ := base64.StdEncoding.DecodeString(encoded) // Terraform wrote it.
	instance := maps.Clone(model)
	instance["index_key"], instance["private"] = index, []byte(rename.Replace(string(private)))
	text, _ := json.Marshal(instance) // It was decoded from JSON.
	return json.RawMessage(rename.Replace(string(text)))
}

// create writes as the provider would.
func (e *estate) create(ctx context.Context, name string) (*corev1.ConfigMap, error) {
	client := e.Deployer.Clientset.CoreV1().ConfigMaps(e.namespace)
	labels, data := map[string]string{"app": "shop"}, map[string]string{"greeting": "hello"}
	if e.kind == "manifest" {
		return client.Apply(ctx, applyv1.ConfigMap(name, e.namespace).WithLabels(labels).WithData(data), metav1.ApplyOptions{FieldManager: "Terraform"})
	}
	object := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels}, Data: data}
	return client.Create(ctx, object, metav1.CreateOptions{FieldManager: typedManager})
}

// saveRefresh applies a change to something else, as happens in any workspace. That stores what the refresh has noted.
func (e *estate) saveRefresh(ctx context.Context) error {
	if err := e.workspace.WriteFile("turn.auto.tfvars", fmt.Sprint("turn = ", e.each)); err != nil {
		return err
	}
	return succeeded(e.workspace.Wrapped(ctx, "apply", "-auto-approve", fmt.Sprint("-var=each=", e.each)))
}
