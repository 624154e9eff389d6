//go:build linux

package production

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
)

// shop takes the name of the Deployment that a guide speaks of.
const shop = `
variable "image" { default = "nginx:1.29" }
resource "kubernetes_deployment_v1" "app" {
  metadata {
    name      = %q
    namespace = "shop"
  }
  wait_for_rollout = false
  spec {
    selector { match_labels = { app = "app" } }
    template {
      metadata { labels = { app = "app" } }
      spec {
        container {
          name  = "app"
          image = var.image
        }
      }
    }
  }
}
`

// addSidecar gives an old sidecar to the very Deployment "legacy", as an earlier version of the webhook would have.
func addSidecar(o *unstructured.Unstructured, request *admissionv1.AdmissionRequest) error {
	path, sidecar := []string{"spec", "template", "spec", "containers"}, map[string]any{"name": "proxy", "image": "proxy:1"}
	if o.GetName() == "legacy" && !*request.DryRun {
		sidecar["image"] = "proxy:0"
	}
	containers, _, err := unstructured.NestedSlice(o.Object, path...)
	if err == nil && len(containers) == 1 {
		err = unstructured.SetNestedSlice(o.Object, append(containers, sidecar), path...)
	}
	if err != nil {
		return err
	}
	return unstructured.SetNestedField(o.Object, "42", "metadata", "labels", "cost-center")
}

var (
	consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")
	prompt       = regexp.MustCompile(`(?m)^\$ `)
	command      = regexp.MustCompile(`^(?:.*\\\n)*.*`)
)

func TestTheFirstTwoGuidesHoldWordForWord(t *testing.T) {
	assert.NoError(t, cluster.CreateNamespace(t.Context(), "shop"))
	assert.NoError(t, cluster.AddWebhook(t.Context(), lab.Webhook{Name: "shop", Namespace: "shop", Resources: []string{"deployments"}, Edit: addSidecar}))
	home := t.TempDir()
	assert.NoError(t, os.Symlink(try(lab.Checkout()).or(t), filepath.Join(home, "hooktrail")))
	programs := t.TempDir()
	assert.NoError(t, os.Symlink(try(cluster.Binary()).or(t), filepath.Join(programs, "hooktrail")))
	for _, program := range []string{"terraform", "kubectl", "helm"} {
		assert.NoError(t, os.Symlink(try(lab.Tool(program)).or(t), filepath.Join(programs, program)))
	}

	for _, guide := range [][2]string{{"try-it", "app"}, {"existing-clusters", "legacy"}} {
		workspace := try(cluster.NewWorkspace(t.Context(), lab.WorkspaceOptions{
			Config: fmt.Sprintf(shop, guide[1]), Env: []string{"HOME=" + home, "PATH=" + programs + ":" + os.Getenv("PATH")},
		})).or(t)
		lab.Expect(t, 0)(workspace.Plain(t.Context(), "apply", "-auto-approve"))
		commands := 0
		for _, block := range consoleBlock.FindAllStringSubmatch(assert.ReadFile(t, "../../docs/"+guide[0]+".md"), -1) {
			for _, step := range prompt.Split(block[1], -1)[1:] {
				follow(t, workspace, step)
				commands++
			}
		}
		assert.Equal(t, guide[0]+" has commands", commands > 3, true)
	}
}

// follow runs the command at the start of a step. The lines after it must be among those of its output, whatever the spacing.
func follow(t *testing.T, workspace *lab.Workspace, step string) {
	t.Helper()
	line := command.FindString(step)
	var output string
	run := func() { output = lab.Expect(t, 0)(workspace.Run(t.Context(), "bash", "-c", line)).Output }
	if strings.HasPrefix(line, "helm install") {
		// The cluster has no node, so the test starts the release's pods.
		r := installBy(t, run)
		r.startPods()
		r.awaitRecording()
	} else {
		run()
	}
	squeezed := func(text string) (lines []string) {
		for line := range strings.Lines(text) {
			lines = append(lines, strings.Join(strings.Fields(line), " "))
		}
		return lines
	}
	for _, want := range squeezed(strings.TrimSpace(step[len(line):])) {
		if !slices.Contains(squeezed(output), want) {
			t.Errorf("$ %s\ndoes not print the line %q:\n%s", line, want, output)
		}
	}
}
