package update_test

import (
	"crypto/ed25519"
	"encoding/json"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/apimachinery/pkg/util/managedfields/managedfieldstest"
	"k8s.io/client-go/applyconfigurations"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/hooktrail/hooktrail/internal/controllers"
)

// kind is a kind of object, with the API server's own field management.
type kind struct {
	schema.GroupVersionKind
	fieldManager *managedfields.FieldManager
	sites        []site
}

func newKind(converter managedfields.TypeConverter, apiVersion, name string, sites ...site) kind {
	gvk := schema.FromAPIVersionAndKind(apiVersion, name)
	return kind{gvk, managedfieldstest.NewFakeFieldManager(converter, gvk), sites}
}

// widgetSchema declares as much of a Deployment as the tests use.
const widgetSchema = `{"type": "object", "x-kubernetes-group-version-kind": [{"group": "example.com", "version": "v1", "kind": "Widget"}], "properties": {
	"apiVersion": {"type": "string"}, "kind": {"type": "string"},
	"metadata": {"type": "object", "x-kubernetes-preserve-unknown-fields": true},
	"spec": {"type": "object", "properties": {"replicas": {"type": "integer"}, "template": {"type": "object", "properties": {"spec": {"type": "object", "properties": {
		"hostUsers": {"type": "boolean"},
		"nodeSelector": {"type": "object", "additionalProperties": {"type": "string"}},
		"tolerations": {"type": "array", "items": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}},
		"hostAliases": {"type": "array", "items": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}},
		"containers": {"type": "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"], "items": {"type": "object", "properties": {
			"name": {"type": "string"}, "image": {"type": "string"}, "imagePullPolicy": {"type": "string", "default": "IfNotPresent"},
			"args": {"type": "array", "items": {"type": "string"}}, "command": {"type": "array", "items": {"type": "string"}},
			"env": {"type": "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"],
				"items": {"type": "object", "properties": {"name": {"type": "string"}, "value": {"type": "string"}}}}}}}}}}}}}}}`

func decoded[T any](text string) (value T) {
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		panic(err)
	}
	return value
}

var (
	builtIn            = applyconfigurations.NewTypeConverter(scheme.Scheme)
	widgetConverter, _ = managedfields.NewTypeConverter(map[string]*spec.Schema{"Widget": decoded[*spec.Schema](widgetSchema)}, false)
	widgetDefinition   = decoded[map[string]any](widgetSchema)

	deployment = newKind(builtIn, "apps/v1", "Deployment", labels, nodeSelector, containers, env, tolerations, args, flags, hostAliases)
	widget     = newKind(widgetConverter, "example.com/v1", "Widget", labels, nodeSelector, containers, env, tolerations, args, flags)
	secret     = newKind(builtIn, "v1", "Secret", labels, data)
	// borrowed is a Deployment of which a partial resource sets some labels.
	borrowed = newKind(builtIn, "apps/v1", "Deployment", labels)

	signingKey   = ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	publicKey, _ = signingKey.Public().(ed25519.PublicKey)
)

// lookups is what the cluster says about itself.
type lookups struct{}

func (lookups) PublicKeys() []ed25519.PublicKey { return []ed25519.PublicKey{publicKey} }
func (lookups) Rules() []controllers.Rule       { return nil }
func (lookups) Definition() map[string]any      { return widgetDefinition }
