package suggest

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/record"
)

// shape is a place in a kind's OpenAPI schema. The provider spells a map's keys
// and an object's fields differently, and JSON does not tell the two apart.
type shape struct {
	schema      spec.Schema
	definitions map[string]spec.Schema
}

func (s shape) isMap() bool {
	return s.schema.AdditionalProperties != nil && s.schema.AdditionalProperties.Schema != nil
}

func (s shape) isFree() bool {
	return len(s.schema.Properties) == 0 && s.schema.Items == nil && !s.isMap()
}

func (s shape) below(step record.Step) shape {
	next := s.schema.Properties[step.Field]
	if step.IsElement() && s.schema.Items != nil && s.schema.Items.Schema != nil {
		next = *s.schema.Items.Schema
	} else if s.isMap() {
		next = *s.schema.AdditionalProperties.Schema
	}
	if len(next.AllOf) == 1 && next.AllOf[0].Ref.String() != "" {
		next = next.AllOf[0]
	}
	if reference := next.Ref.String(); reference != "" {
		next = s.definitions[path.Base(reference)]
	}
	return shape{next, s.definitions}
}

// shapes fetches each kind's schema once.
type shapes struct {
	client *cluster.Client
	known  map[string]shape
}

func (s *shapes) of(kind cluster.Kind) (shape, error) {
	key := kind.Resource.String()
	if root, found := s.known[key]; found {
		return root, nil
	}
	definitions, err := s.definitionsFor(kind)
	if err != nil {
		return shape{}, err
	}
	wanted := metav1.GroupVersionKind{Group: kind.Resource.Group, Version: kind.Resource.Version, Kind: kind.Name}
	for _, schema := range definitions {
		var kinds []metav1.GroupVersionKind
		if schema.Extensions.GetObject("x-kubernetes-group-version-kind", &kinds) == nil && slices.Contains(kinds, wanted) {
			s.known[key] = shape{schema, definitions}
			return s.known[key], nil
		}
	}
	return shape{}, fmt.Errorf("the cluster publishes none for %s", kind)
}

func (s *shapes) definitionsFor(kind cluster.Kind) (map[string]spec.Schema, error) {
	documents, err := s.client.Discovery.OpenAPIV3().Paths()
	if err != nil {
		return nil, err
	}
	name := "apis/" + kind.APIVersion()
	if kind.Resource.Group == "" {
		name = "api/" + kind.APIVersion()
	}
	if documents[name] == nil {
		return nil, nil
	}
	text, err := documents[name].Schema("application/json")
	if err != nil {
		return nil, err
	}
	var document struct {
		Components struct {
			Schemas map[string]spec.Schema `json:"schemas"`
		} `json:"components"`
	}
	err = json.Unmarshal(text, &document)
	return document.Components.Schemas, err
}
