package parity

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// state is the part of a state file that is compared. It leaves out private data, where hooktrail keeps its notes.
type state struct {
	Outputs   map[string]any
	Resources []stateResource
}

type stateResource struct {
	Mode, Type, Name string
	Instances        []stateInstance
}

type stateInstance struct {
	IndexKey   json.RawMessage `json:"index_key"`
	Status     string
	Attributes map[string]any
}

func (r stateResource) address(instance stateInstance) string {
	address := r.Type + "." + r.Name
	if r.Mode == "data" {
		address = "data." + address
	}
	if instance.IndexKey != nil {
		address += "[" + string(instance.IndexKey) + "]"
	}
	return address
}

func (s *side) readState() (state, error) {
	content, err := os.ReadFile(filepath.Join(s.workspace.Dir, "terraform.tfstate"))
	if err != nil {
		return state{}, err
	}
	return decode[state](content)
}

// decode keeps numbers as they are spelled, so that no digit is lost.
func decode[T any](content []byte) (T, error) {
	var value T
	decoder := json.NewDecoder(bytes.NewReader(content))
	decoder.UseNumber()
	err := decoder.Decode(&value)
	return value, err
}

// notImportable lists the resource types that the provider cannot import.
var notImportable = []string{
	"kubernetes_annotations", "kubernetes_certificate_signing_request_v1", "kubernetes_config_map_v1_data",
	"kubernetes_endpoint_slice_v1", "kubernetes_env", "kubernetes_labels", "kubernetes_node_taint", "kubernetes_secret_v1_data",
	"kubernetes_token_request_v1",
}

// forgetForImport takes every resource that can be imported out of state, and writes an import block for it.
func (s *side) forgetForImport(ctx context.Context) error {
	state, err := s.readState()
	if err != nil {
		return err
	}
	var blocks strings.Builder
	remove := []string{"state", "rm"}
	for _, resource := range state.Resources {
		if resource.Mode == "data" || slices.Contains(notImportable, resource.Type) {
			continue
		}
		for _, instance := range resource.Instances {
			remove = append(remove, resource.address(instance))
			fmt.Fprintf(&blocks, "import {\n  to = %s\n  id = %q\n}\n", resource.address(instance), instance.importID())
		}
	}
	if _, err := output(ctx, s.workspace, remove...); err != nil {
		return err
	}
	return s.workspace.WriteFile("imports.tf", blocks.String())
}

func (i stateInstance) importID() string {
	if id, typed := i.Attributes["id"].(string); typed {
		return id
	}
	manifest, _ := i.Attributes["manifest"].(map[string]any)
	value, _ := manifest["value"].(map[string]any)
	object := unstructured.Unstructured{Object: value}
	id := fmt.Sprintf("apiVersion=%s,kind=%s,name=%s", object.GetAPIVersion(), object.GetKind(), object.GetName())
	if namespace := object.GetNamespace(); namespace != "" {
		id += ",namespace=" + namespace
	}
	return id
}
