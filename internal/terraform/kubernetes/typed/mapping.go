// Package typed translates between the state of the provider's typed resources
// and the JSON of the objects that they manage.
//
// The mapping is derived by walking the provider's schema beside the kind's Go
// type. An attribute is mapped only if both its name and its shape fit; the rest
// is carried along untouched and so is never hidden.
package typed

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/hooktrail/hooktrail/internal/kube/apitypes"
	"github.com/hooktrail/hooktrail/internal/kube/schema"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
	"github.com/hooktrail/hooktrail/internal/tfnames"
)

// Mapping relates one resource type to its kind.
type Mapping struct {
	Kind   runtimeschema.GroupVersionKind
	Schema schema.Schema
	root   *node
}

// node maps one attribute or block.
type node struct {
	// field is the name in the API. It is empty for a block whose attributes belong to its parent there.
	field    string
	ctyType  cty.Type
	computed bool
	// scalar converts the attribute's values. It is nil for blocks.
	scalar *scalarCodec
	// repeated is true for a block that is a list in the API too, and not a single object.
	repeated bool
	// children are the mapped attributes of a block, by their names in Terraform.
	children map[string]*node
	unmapped []string
}

// For returns the mapping of a resource type, or nil if it does not manage a whole object.
func For(resource string, block *wire.Block) *Mapping {
	metadata := block.Attributes["metadata"].Nested
	if metadata == nil || metadata.Attributes["annotations"].Type == cty.NilType {
		return nil
	}
	kind := KindOf(resource)
	goType := apitypes.Kinds()[kind]
	if goType == nil {
		return nil
	}
	root := &node{ctyType: block.Type}
	root.mapChildren(block, goType)
	apiVersion, name := kind.ToAPIVersionAndKind()
	return &Mapping{Kind: kind, Schema: schema.Of(map[string]any{"apiVersion": apiVersion, "kind": name}), root: root}
}

// KindOf reads the kind and version from a name such as kubernetes_daemon_set_v1. It is the zero value if there is no such kind.
func KindOf(resource string) runtimeschema.GroupVersionKind {
	name, version := strings.TrimPrefix(strings.TrimPrefix(resource, "kubernetes_"), "default_"), "v1"
	if base, suffix, found := strings.Cut(name, "_v2"); found && !strings.Contains(suffix, "_") || name == "horizontal_pod_autoscaler" {
		name, version = base, "v2"
	}
	name = tfnames.Squash(strings.TrimSuffix(name, "_v1"))
	for kind := range apitypes.Kinds() {
		if kind.Version == version && tfnames.Squash(kind.Kind) == name {
			return kind
		}
	}
	return runtimeschema.GroupVersionKind{}
}

func (n *node) mapChildren(block *wire.Block, goType reflect.Type) {
	n.children = map[string]*node{}
	fields := apitypes.Fields(goType)
	fieldNames := tfnames.FieldsNamed(maps.Keys(fields))
	for name, attribute := range block.Attributes {
		if !attribute.Settable || isProvidersOwn(goType, name) {
			continue
		}
		field := fieldNames.Of(name)
		child := &node{field: field, ctyType: attribute.Type, computed: attribute.Computed}
		switch {
		case name == tfnames.InlinedBlock && attribute.Nested != nil:
			child.mapChildren(attribute.Nested, goType)
		case field == "" || !child.fit(attribute, fields[field].Type):
			n.unmapped = append(n.unmapped, name)
			continue
		}
		n.children[name] = child
	}
}

// isProvidersOwn recognises attributes that steer the provider and have no field of their own.
func isProvidersOwn(goType reflect.Type, name string) bool {
	_, isRoot := apitypes.Fields(goType)["apiVersion"]
	_, hasMetadata := apitypes.Fields(goType)["metadata"]
	return isRoot && hasMetadata && (strings.HasPrefix(name, "wait_") ||
		slices.Contains([]string{"id", "timeouts", "target_state", "auto_approve"}, name) ||
		goType.Name() == "Secret" && (name == secretBinaryData || strings.Contains(name, "_wo")))
}

// fit completes the node if the attribute has the shape of the Go type.
func (n *node) fit(attribute wire.Attribute, goType reflect.Type) bool {
	isSequence := attribute.Type.IsListType() || attribute.Type.IsSetType()
	isSlice := goType.Kind() == reflect.Slice && !apitypes.IsScalar(goType)
	if attribute.Nested != nil {
		if n.repeated = isSlice; isSlice {
			goType = apitypes.Deref(goType.Elem())
		}
		if goType.Kind() != reflect.Struct || apitypes.IsScalar(goType) || isSlice && !isSequence {
			return false
		}
		n.mapChildren(attribute.Nested, goType)
		return true
	}
	scalarType := attribute.Type
	if isSequence && isSlice || attribute.Type.IsMapType() && goType.Kind() == reflect.Map {
		scalarType, goType = attribute.Type.ElementType(), apitypes.Deref(goType.Elem())
	}
	if !scalarType.IsPrimitiveType() || !apitypes.IsScalar(goType) {
		return false
	}
	n.scalar = codecFor(n.field, scalarType, goType)
	return true
}

// Computed reports whether the attribute that holds the field with these names is computed.
func (m *Mapping) Computed(fieldNames []string) bool { return m.root.isComputed(fieldNames) }

func (n *node) isComputed(fieldNames []string) bool {
	if n.scalar != nil || len(fieldNames) == 0 {
		return n.computed
	}
	for _, child := range n.children {
		if child.field == fieldNames[0] && child.isComputed(fieldNames[1:]) || child.field == "" && child.isComputed(fieldNames) {
			return true
		}
	}
	return false
}

// Walk visits each settable attribute that stands for part of the object. The
// fields are nil for an attribute, or a whole block, that is not mapped.
func (m *Mapping) Walk(visit func(attribute, fields []string)) { m.root.walk(nil, nil, visit) }

func (n *node) walk(attribute, fields []string, visit func(attribute, fields []string)) {
	if n.scalar != nil {
		visit(attribute, fields)
	}
	for _, name := range slices.Sorted(slices.Values(n.unmapped)) {
		visit(append(slices.Clip(attribute), name), nil)
	}
	for _, name := range slices.Sorted(maps.Keys(n.children)) {
		child, childFields := n.children[name], slices.Clip(fields)
		if child.field != "" {
			childFields = append(childFields, child.field)
		}
		child.walk(append(slices.Clip(attribute), name), childFields, visit)
	}
}
