package helm

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/internal/terraform/apiproxy"
	"github.com/hooktrail/hooktrail/record"
)

// release is the latest revision of a release, as Helm has stored it.
type release struct {
	revision
	cluster *cluster
	// stored is the Secret or ConfigMap that holds the revision.
	stored map[string]any
	// objects are those of the manifest, in the order in which Helm installs them.
	objects []map[string]any
}

var (
	errChanged    = errors.New("the release has changed since Terraform read it, or the provider has reached another cluster. Plan again")
	errUnreadable = errors.New("the stored release cannot be decoded")
)

// load fails unless the latest revision in the cluster is the very one that the provider has reported.
func (c *cluster) load(ctx context.Context, wanted revision) (*release, error) {
	stored, err := c.revisions(ctx, wanted, fmt.Sprintf("version>%d", wanted.number-1))
	if err != nil {
		return nil, err
	}
	if len(stored) != 1 {
		return nil, errChanged
	}
	r := &release{revision: wanted, cluster: c, stored: stored[0]}
	content, err := decode(r.stored)
	switch {
	case err != nil:
		return nil, errUnreadable
	case content.Version != wanted.number || content.Info.LastDeployed.Unix() != wanted.deployedAt:
		return nil, errChanged
	case content.Info.Status != "deployed":
		return nil, fmt.Errorf("its latest revision has the status %q", content.Info.Status)
	}
	if r.objects, err = objectsIn(content.Manifest); err != nil {
		return nil, errUnreadable
	}
	return r, nil
}

// revisions lists the stored revisions that a label selector matches. Helm lists them too, so that needs no further right.
func (c *cluster) revisions(ctx context.Context, of revision, selector string) ([]map[string]any, error) {
	list, err := c.SendRetrying(ctx, apiproxy.Request{
		Method: http.MethodGet, Ref: apiproxy.Ref{Version: "v1", Resource: strings.ToLower(c.storage) + "s", Namespace: of.namespace},
		Query: url.Values{"labelSelector": {"owner=helm,name=" + of.name + "," + selector}},
	})
	return itemsOf(list), err
}

func itemsOf(list map[string]any) (objects []map[string]any) {
	items, _ := list["items"].([]any)
	for _, item := range items {
		if object, isObject := item.(map[string]any); isObject {
			objects = append(objects, object)
		}
	}
	return objects
}

// content is the part of Helm's format that matters here.
type content struct {
	Version  int64
	Manifest string
	Info     struct {
		Status       string
		LastDeployed time.Time `json:"last_deployed"`
	}
}

// decode reads compressed JSON in base64, which a Secret then encodes once more.
// See https://github.com/helm/helm/blob/v3.19.0/pkg/storage/driver/util.go.
func decode(stored map[string]any) (c content, err error) {
	text, _ := jsondiff.At(stored, storedPath).(string)
	encoded := base64.NewDecoder(base64.StdEncoding, strings.NewReader(text))
	if _, isSecret := stored["type"]; isSecret {
		encoded = base64.NewDecoder(base64.StdEncoding, encoded)
	}
	plain, err := gzip.NewReader(encoded)
	if err != nil {
		return c, err
	}
	return c, json.NewDecoder(plain).Decode(&c)
}

var storedPath = record.FieldPath("data", "release")

// objectsIn returns the objects of a manifest that have a name. Helm flattens a List.
func objectsIn(manifest string) ([]map[string]any, error) {
	var objects []map[string]any
	for documents := yaml.NewYAMLToJSONDecoder(strings.NewReader(manifest)); ; {
		var text json.RawMessage
		var object map[string]any
		err := documents.Decode(&text)
		if errors.Is(err, io.EOF) {
			return slices.DeleteFunc(objects, func(o map[string]any) bool { return record.SubjectOf(o).Name == "" }), nil
		}
		if err == nil && len(bytes.TrimSpace(text)) > 0 {
			err = yaml.Unmarshal(text, &object)
		}
		if err != nil {
			return nil, err
		}
		objects = append(append(objects, object), itemsOf(object)...)
	}
}

// desired returns an object of the manifest as Helm sends it, which marks it as the release's own.
func (r *release) desired(declared map[string]any, namespace string) map[string]any {
	object := jsondiff.With(declared, record.FieldPath("metadata", "labels", "app.kubernetes.io/managed-by"), "Helm")
	object = jsondiff.With(object, record.FieldPath("metadata", "annotations", "meta.helm.sh/release-name"), r.name)
	object = jsondiff.With(object, record.FieldPath("metadata", "annotations", "meta.helm.sh/release-namespace"), r.namespace)
	(&unstructured.Unstructured{Object: object}).SetNamespace(namespace)
	return object
}

// writers returns the field managers of the revision itself, and not of its labels.
func (r *release) writers() []string {
	return ownership.ManagersAt(ownership.Managers(r.stored), r.stored, record.Location{{Field: "data", Index: record.NoIndex}})
}

func isProvider(manager string) bool { return record.Glob(ownership.HelmManagers, manager) }

// isHelm reports whether a field manager is the provider's, the Helm CLI's, or that of whatever else made the revision.
func (r *release) isHelm(m ownership.Manager) bool {
	return m.Subresource == "" && (isProvider(m.Name) || strings.EqualFold(m.Name, "helm") || slices.Contains(r.writers(), m.Name))
}

// fieldManager returns the one under which to heal. The provider writes under the name of its program.
func (r *release) fieldManager() string {
	if i := slices.IndexFunc(r.writers(), isProvider); i >= 0 {
		return r.writers()[i]
	}
	return strings.TrimSuffix(ownership.HelmManagers, "*")
}

// isOutsiders reports whether somebody else has made the latest revision, after the provider had made one.
// A release that was imported has only other people's revisions, and has not drifted by that.
func (r *release) isOutsiders(ctx context.Context) (bool, error) {
	if writers := r.writers(); len(writers) == 0 || slices.ContainsFunc(writers, isProvider) {
		return false, nil
	}
	earlier, err := r.cluster.revisions(ctx, r.revision, fmt.Sprintf("version<%d", r.number))
	return slices.ContainsFunc(earlier, func(stored map[string]any) bool {
		return slices.ContainsFunc(ownership.Names(ownership.Managers(stored)), isProvider)
	}), err
}
