package apiproxy

import (
	"cmp"
	"context"
	"strings"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/hooktrail/hooktrail/internal/kube/apitypes"
	"github.com/hooktrail/hooktrail/record"
)

// resource is where a kind is served.
type resource struct {
	name       string
	namespaced bool
}

// clusterScoped holds the built-in kinds that have no namespace.
var clusterScoped = sets.New(
	"APIService", "CSIDriver", "CSINode", "CertificateSigningRequest", "ClusterRole", "ClusterRoleBinding",
	"ClusterTrustBundle", "ComponentStatus", "CustomResourceDefinition", "DeviceClass", "DeviceTaintRule", "FlowSchema",
	"IPAddress", "IngressClass", "MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding",
	"MutatingWebhookConfiguration", "Namespace", "Node", "PersistentVolume", "PriorityClass",
	"PriorityLevelConfiguration", "ResourcePoolStatusRequest", "ResourceSlice", "RuntimeClass", "ServiceCIDR",
	"StorageClass", "StorageVersion", "StorageVersionMigration", "ValidatingAdmissionPolicy",
	"ValidatingAdmissionPolicyBinding", "ValidatingWebhookConfiguration", "VolumeAttachment", "VolumeAttributesClass",
)

// Locate returns the address of a subject. Built-in kinds need no request. Other kinds
// use discovery of their group version, which is cached, and asked again after a miss.
// A kind that is not served gives a NotFound error.
//
// A namespace on a cluster-scoped kind is dropped, and a missing one on a namespaced
// kind is "default". Name is the subject's name, or else its generateName.
func (p *Proxy) Locate(ctx context.Context, subject record.Subject) (Ref, error) {
	version, err := schema.ParseGroupVersion(subject.APIVersion)
	if err != nil {
		return Ref{}, err
	}
	found, err := p.resourceOf(ctx, version.WithKind(subject.Kind))
	if err != nil {
		return Ref{}, err
	}
	ref := Ref{Group: version.Group, Version: version.Version, Resource: found.name, Name: cmp.Or(subject.Name, subject.GenerateName)}
	if found.namespaced {
		ref.Namespace = cmp.Or(subject.Namespace, metav1.NamespaceDefault)
	}
	return ref, nil
}

func (p *Proxy) resourceOf(ctx context.Context, kind schema.GroupVersionKind) (resource, error) {
	if _, builtIn := apitypes.Kinds()[kind]; builtIn {
		plural, _ := meta.UnsafeGuessKindToResource(kind)
		return resource{plural.Resource, !clusterScoped.Has(kind.Kind)}, nil
	}
	p.mutex.Lock()
	found, cached := p.discovered[kind]
	p.mutex.Unlock()
	if cached {
		return found, nil
	}

	var list metav1.APIResourceList
	if err := p.rest.Get().AbsPath(groupVersionPath(kind.Group, kind.Version)).Do(ctx).Into(&list); err != nil {
		return resource{}, err
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, served := range list.APIResources {
		if !strings.Contains(served.Name, "/") {
			p.discovered[kind.GroupVersion().WithKind(served.Kind)] = resource{served.Name, served.Namespaced}
		}
	}
	if found, cached = p.discovered[kind]; !cached {
		return resource{}, apierrors.NewNotFound(schema.GroupResource{Resource: "kind"}, kind.GroupKind().String())
	}
	return found, nil
}

var kindsByResource = sync.OnceValue(func() map[schema.GroupVersionResource]string {
	kinds := map[schema.GroupVersionResource]string{}
	for kind := range apitypes.Kinds() {
		plural, _ := meta.UnsafeGuessKindToResource(kind)
		kinds[plural] = kind.Kind
	}
	return kinds
})

// builtInKind returns the kind of a built-in resource, or "".
func builtInKind(ref Ref) string {
	return kindsByResource()[schema.GroupVersionResource{Group: ref.Group, Version: ref.Version, Resource: ref.Resource}]
}
