//go:build cluster

package typed_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/typed"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
)

// retired resources use API versions that no cluster with match conditions serves.
var retired = []string{
	"kubernetes_certificate_signing_request", "kubernetes_cron_job", "kubernetes_csi_driver",
	"kubernetes_horizontal_pod_autoscaler_v2beta2", "kubernetes_ingress", "kubernetes_pod_disruption_budget",
	"kubernetes_pod_security_policy", "kubernetes_pod_security_policy_v1beta1",
}

// notWholeObjects are the resources that have no mapping by design.
var notWholeObjects = []string{
	"kubernetes_annotations", "kubernetes_config_map_v1_data", "kubernetes_env", "kubernetes_labels",
	"kubernetes_manifest", "kubernetes_node_taint", "kubernetes_secret_v1_data",
}

// TestMappingAgainstOpenAPI checks each mapped attribute of each typed resource
// against the API server's own schema, and the unmapped ones against the manual.
func TestMappingAgainstOpenAPI(t *testing.T) {
	api := openAPIOf(t, lab.StartForTest(t, lab.Options{}))
	checkout, err := lab.Checkout()
	assert.NoError(t, err)
	manual, err := os.ReadFile(filepath.Join(checkout, "internal", "terraform", "README.md"))
	assert.NoError(t, err)
	for _, provider := range []lab.Provider{lab.Provider3, lab.Provider2} {
		schemas := schemasOf(t, provider)
		mapped, total, resources := 0, 0, 0
		unlisted := map[string]bool{}
		for _, name := range schemas.ResourceNames() {
			if slices.Contains(retired, name) || slices.Contains(notWholeObjects, name) {
				continue
			}
			block, err := schemas.Resource(name)
			assert.NoError(t, err)
			mapping := typed.For(name, block)
			if mapping == nil {
				t.Errorf("%s has no mapping", name)
				continue
			}
			resources++
			mapping.Walk(func(attribute, fields []string) {
				total++
				tail := strings.Join(attribute[max(len(attribute)-2, 0):], ".")
				switch {
				case fields != nil && api.has(mapping.Kind, fields):
					mapped++
				case fields != nil:
					t.Errorf("%s: %s is mapped to %s, which %s does not have", name, strings.Join(attribute, "."), fields, mapping.Kind)
				case !strings.Contains(string(manual), "`"+tail+"`") && !unlisted[tail]:
					unlisted[tail] = true
					t.Errorf("%s: %s is not mapped, and the manual does not list `%s`", name, strings.Join(attribute, "."), tail)
				}
			})
		}
		share := 100 * float64(mapped) / float64(total)
		t.Logf("provider %s: %d of %d attributes in %d resources are mapped (%.1f%%)", provider, mapped, total, resources, share)
		if share < 98 {
			t.Errorf("provider %s: %.1f%% mapped, want 98%%", provider, share)
		}
	}
}

func schemasOf(t *testing.T, provider lab.Provider) wire.Schemas {
	t.Helper()
	mirror, err := provider.Mirror()
	assert.NoError(t, err)
	programs, err := filepath.Glob(filepath.Join(mirror, "*/hashicorp/kubernetes/*", runtime.GOOS+"_"+runtime.GOARCH, "terraform-provider-*"))
	if err != nil || len(programs) == 0 {
		t.Fatalf("no provider in %s (%v)", mirror, err)
	}
	command := func() *exec.Cmd { return exec.CommandContext(t.Context(), programs[0]) }
	server, err := plugin.Start(t.Context(), filepath.Join(t.TempDir(), "s"), plugin.Upstream{Command: command, Log: io.Discard, Crashes: os.Stderr}, nil)
	assert.NoError(t, err)
	defer server.Close()
	schemas, err := server.Schemas()
	assert.NoError(t, err)
	return schemas
}

type definition struct {
	Ref        string                    `json:"$ref"`
	Items      *definition               `json:"items"`
	Properties map[string]*definition    `json:"properties"`
	Kinds      []schema.GroupVersionKind `json:"x-kubernetes-group-version-kind"`
}

type openAPI struct{ Definitions map[string]*definition }

func openAPIOf(t *testing.T, cluster *lab.Cluster) openAPI {
	t.Helper()
	var api openAPI
	// The aggregator adds its own kind a moment after the server is ready.
	assert.NoError(t, lab.WaitFor(t.Context(), "the whole OpenAPI document", func(ctx context.Context) error {
		text, err := cluster.Deployer.Kubectl(ctx, "get", "--raw", "/openapi/v2")
		if err != nil || !strings.Contains(text, "APIServiceSpec") {
			return fmt.Errorf("no APIService yet (%w)", err)
		}
		return json.Unmarshal([]byte(text), &api)
	}))
	return api
}

// has reports whether the kind has a field, free of further fields, under these names.
func (api openAPI) has(kind schema.GroupVersionKind, fields []string) bool {
	var at *definition
	for _, d := range api.Definitions {
		if slices.Contains(d.Kinds, kind) {
			at = d
		}
	}
	for _, field := range fields {
		if at == nil {
			return false
		}
		at = api.resolve(at.Properties[field])
	}
	return at != nil && len(at.Properties) == 0
}

func (api openAPI) resolve(d *definition) *definition {
	switch {
	case d == nil:
		return nil
	case d.Items != nil:
		return api.resolve(d.Items)
	case d.Ref != "":
		return api.Definitions[strings.TrimPrefix(d.Ref, "#/definitions/")]
	}
	return d
}
