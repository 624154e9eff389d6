package kubernetes

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"sync"

	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hooktrail/hooktrail/internal/controllers"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/terraform/apiproxy"
	"github.com/hooktrail/hooktrail/record"
)

// lookups holds the objects that a run reads for its own information, each once and only when it matters.
// One that cannot be read explains nothing.
type lookups struct{ byObject sync.Map }

type lookupKey struct {
	line *apiproxy.Proxy
	ref  apiproxy.Ref
}

func (l *lookups) once(key lookupKey, read func() map[string]any) map[string]any {
	stored, _ := l.byObject.LoadOrStore(key, sync.OnceValue(read))
	get, _ := stored.(func() map[string]any)
	return get()
}

// publishedRules returns the rules of the recorder's policy.
func (l *lookups) publishedRules(ctx context.Context, on *apiproxy.Proxy) []controllers.Rule {
	ref := apiproxy.Ref{Group: controllers.AdmissionGroup, Version: "v1", Resource: "mutatingwebhookconfigurations", Name: controllers.PolicyHolder}
	holder := l.once(lookupKey{on, ref}, func() map[string]any {
		object, _ := on.SendRetrying(ctx, apiproxy.Request{Method: http.MethodGet, Ref: ref})
		return object
	})
	policy, _ := jsondiff.At(holder, record.FieldPath("metadata", "annotations", controllers.PolicyAnnotation)).(string)
	return controllers.Published(policy)
}

// isReadOnly reports whether the line's user is known to have no right to create or patch such objects.
func (l *lookups) isReadOnly(ctx context.Context, on *apiproxy.Proxy, of apiproxy.Ref) bool {
	reviews := apiproxy.Ref{Group: "authorization.k8s.io", Version: "v1", Resource: "selfsubjectaccessreviews"}
	isDenied := func(verb string) bool {
		review := l.once(lookupKey{on, apiproxy.Ref{Group: of.Group, Resource: of.Resource, Namespace: of.Namespace, Name: verb}}, func() map[string]any {
			body, _ := json.Marshal(authorizationv1.SelfSubjectAccessReview{ // It has only strings.
				TypeMeta: metav1.TypeMeta{APIVersion: "authorization.k8s.io/v1", Kind: "SelfSubjectAccessReview"},
				Spec: authorizationv1.SelfSubjectAccessReviewSpec{
					ResourceAttributes: &authorizationv1.ResourceAttributes{Verb: verb, Group: of.Group, Resource: of.Resource, Namespace: of.Namespace},
				},
			})
			answer, _ := on.SendRetrying(ctx, apiproxy.Request{Method: http.MethodPost, Ref: reviews, Body: body})
			return answer
		})
		return jsondiff.At(review, record.FieldPath("status", "allowed")) == false
	}
	return isDenied("patch") && isDenied("create")
}

// declaresQuantity reports whether a custom resource's schema has a field as an integer or a string, as it has each quantity.
func (l *lookups) declaresQuantity(ctx context.Context, on *apiproxy.Proxy, of apiproxy.Ref, fieldNames []string) bool {
	all := apiproxy.Ref{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"}
	// The provider lists definitions, so its user need not have the right to get one.
	found := l.once(lookupKey{on, apiproxy.Ref{Group: of.Group, Resource: of.Resource}}, func() map[string]any {
		query := url.Values{"fieldSelector": {"metadata.name=" + of.Resource + "." + of.Group}}
		list, _ := on.SendRetrying(ctx, apiproxy.Request{Method: http.MethodGet, Ref: all, Query: query})
		return list
	})
	definitions, _ := found["items"].([]any)
	if len(definitions) == 0 {
		return false
	}
	schema, _ := jsondiff.At(definitions[0], record.Path{
		{Field: "spec"}, {Field: "versions"}, {Key: "name", Value: of.Version}, {Field: "schema"}, {Field: "openAPIV3Schema"},
	}).(map[string]any)
	for _, name := range fieldNames {
		member, isDeclared := jsondiff.At(schema, record.FieldPath("properties", name)).(map[string]any)
		if !isDeclared {
			member, _ = schema["additionalProperties"].(map[string]any)
		}
		for schema = member; schema["items"] != nil; {
			schema, _ = schema["items"].(map[string]any)
		}
	}
	return schema["x-kubernetes-int-or-string"] == true
}
