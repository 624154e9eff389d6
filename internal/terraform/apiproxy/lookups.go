package apiproxy

import (
	"context"
	"crypto/ed25519"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/url"
	"sync"

	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hooktrail/hooktrail/internal/controllers"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

// Lookups reads what a run needs to know about the cluster of one object. It reads each
// thing once for the whole run, and only when it matters. One that cannot be read explains nothing.
type Lookups struct {
	ctx   context.Context //nolint:containedctx // These serve one call.
	proxy *Proxy
	ref   Ref
}

// Lookups returns those for an object.
func (p *Proxy) Lookups(ctx context.Context, ref Ref) Lookups { return Lookups{ctx, p, ref} }

// lookUp sends a request once for each key, and keeps what read makes of the answer. That is nil after an error.
func lookUp[T any](l Lookups, key Ref, request Request, read func(answer map[string]any) T) T {
	stored, _ := l.proxy.answers.LoadOrStore(key, sync.OnceValue(func() T {
		answer, _ := l.proxy.SendRetrying(l.ctx, request)
		return read(answer)
	}))
	get, _ := stored.(func() T)
	return get()
}

// PublicKeys returns the keys with which the recorder signs.
func (l Lookups) PublicKeys() []ed25519.PublicKey {
	if keys := l.keysIn(record.KeyHolder); keys != nil {
		return keys
	}
	return l.keysIn(record.LocalKeyHolder)
}

func (l Lookups) keysIn(holder string) []ed25519.PublicKey {
	ref := Ref{Group: controllers.AdmissionGroup, Version: "v1", Resource: "validatingwebhookconfigurations", Name: holder}
	return lookUp(l, ref, Request{Method: http.MethodGet, Ref: ref}, func(holder map[string]any) (keys []ed25519.PublicKey) {
		webhooks, _ := holder["webhooks"].([]any)
		for _, webhook := range webhooks {
			encoded, _ := jsondiff.At(webhook, record.FieldPath("clientConfig", "caBundle")).(string)
			bundle, _ := base64.StdEncoding.DecodeString(encoded) // The API server has encoded it.
			keys = append(keys, record.PublicKeys(bundle)...)
		}
		return keys
	})
}

// Rules returns the rules of the recorder's policy.
func (l Lookups) Rules() []controllers.Rule {
	ref := Ref{Group: controllers.AdmissionGroup, Version: "v1", Resource: "mutatingwebhookconfigurations", Name: controllers.PolicyHolder}
	return lookUp(l, ref, Request{Method: http.MethodGet, Ref: ref}, func(holder map[string]any) []controllers.Rule {
		policy, _ := jsondiff.At(holder, record.FieldPath("metadata", "annotations", controllers.PolicyAnnotation)).(string)
		return controllers.Published(policy)
	})
}

// Definition returns the openAPIV3Schema of a custom resource.
func (l Lookups) Definition() map[string]any {
	// The provider lists definitions, so its user need not have the right to get one.
	request := Request{
		Method: http.MethodGet, Ref: Ref{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"},
		Query: url.Values{"fieldSelector": {"metadata.name=" + l.ref.Resource + "." + l.ref.Group}},
	}
	return lookUp(l, Ref{Group: l.ref.Group, Version: l.ref.Version, Resource: l.ref.Resource}, request, func(list map[string]any) map[string]any {
		definitions, _ := list["items"].([]any)
		if len(definitions) == 0 {
			return nil
		}
		schema, _ := jsondiff.At(definitions[0], record.Path{
			{Field: "spec"}, {Field: "versions"}, {Key: "name", Value: l.ref.Version}, {Field: "schema"}, {Field: "openAPIV3Schema"},
		}).(map[string]any)
		return schema
	})
}

// ClusterID returns a name for the cluster that is the same by whichever address it is reached, if the user may read that.
func (l Lookups) ClusterID() string {
	ref := Ref{Version: "v1", Resource: "namespaces", Name: metav1.NamespaceSystem}
	return lookUp(l, ref, Request{Method: http.MethodGet, Ref: ref}, func(namespace map[string]any) string {
		if namespace == nil {
			return l.proxy.Cluster()
		}
		return record.Sum(jsondiff.At(namespace, record.FieldPath("metadata", "uid")))
	})
}

// IsReadOnly reports whether the provider's user is known to have no right to create or patch such objects.
func (l Lookups) IsReadOnly() bool {
	isDenied := func(verb string) bool {
		body, _ := json.Marshal(authorizationv1.SelfSubjectAccessReview{ // It has only strings.
			TypeMeta: metav1.TypeMeta{APIVersion: "authorization.k8s.io/v1", Kind: "SelfSubjectAccessReview"},
			Spec: authorizationv1.SelfSubjectAccessReviewSpec{
				ResourceAttributes: &authorizationv1.ResourceAttributes{Verb: verb, Group: l.ref.Group, Resource: l.ref.Resource, Namespace: l.ref.Namespace},
			},
		})
		request := Request{Method: http.MethodPost, Ref: Ref{Group: "authorization.k8s.io", Version: "v1", Resource: "selfsubjectaccessreviews"}, Body: body}
		return lookUp(l, Ref{Group: l.ref.Group, Resource: l.ref.Resource, Namespace: l.ref.Namespace, Name: verb}, request, func(review map[string]any) bool {
			return jsondiff.At(review, record.FieldPath("status", "allowed")) == false
		})
	}
	return isDenied("patch") && isDenied("create")
}
