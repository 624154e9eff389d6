package lab

import (
	"encoding/json"
	"encoding/pem"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"

	"gomodules.xyz/jsonpatch/v2"
	admissionv1 "k8s.io/api/admission/v1"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/rand"
)

// webhookServer is the one HTTPS server behind all of a cluster's scripted webhooks.
type webhookServer struct {
	mux    *http.ServeMux
	server *httptest.Server
}

func newWebhookServer() *webhookServer {
	mux := http.NewServeMux()
	server := httptest.NewUnstartedServer(mux)
	// The API server drops spare connections in mid-handshake, which is no fault.
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	return &webhookServer{mux: mux, server: server}
}

func (s *webhookServer) close() error {
	s.server.Close()
	return nil
}

func (s *webhookServer) serve(hook Webhook) registrationv1.WebhookClientConfig {
	path := "/" + rand.String(16)
	s.mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
		if hook.MaxBody > 0 && r.ContentLength > hook.MaxBody {
			http.Error(w, "the review is too long", http.StatusRequestEntityTooLarge)
			return
		}
		var review admissionv1.AdmissionReview
		if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		review.Request, review.Response = nil, hook.respond(review.Request)
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(review) // The API server reports a reply that it did not get.
	})
	return registrationv1.WebhookClientConfig{
		URL:      new(s.server.URL + path),
		CABundle: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.server.Certificate().Raw}),
	}
}

func (hook Webhook) respond(request *admissionv1.AdmissionRequest) *admissionv1.AdmissionResponse {
	response := &admissionv1.AdmissionResponse{UID: request.UID, Allowed: true}
	patch, err := hook.patch(request)
	if err == nil && len(patch) > 0 {
		response.PatchType = new(admissionv1.PatchTypeJSONPatch)
		response.Patch, err = json.Marshal(patch)
	}
	if err != nil {
		return &admissionv1.AdmissionResponse{UID: request.UID, Result: &metav1.Status{Message: err.Error()}}
	}
	return response
}

func (hook Webhook) patch(request *admissionv1.AdmissionRequest) ([]jsonpatch.Operation, error) {
	var before unstructured.Unstructured
	if err := before.UnmarshalJSON(request.Object.Raw); err != nil {
		return nil, err
	}
	after := before.DeepCopy()
	if err := hook.Edit(after, request); err != nil {
		return nil, err
	}
	if hook.CoarsePatch {
		return coarsePatch(before.Object, after.Object), nil
	}
	edited, err := after.MarshalJSON()
	if err != nil {
		return nil, err
	}
	return jsonpatch.CreatePatch(request.Object.Raw, edited)
}

func coarsePatch(before, after map[string]any) []jsonpatch.Operation {
	var patch []jsonpatch.Operation
	for _, field := range slices.Sorted(maps.Keys(after)) {
		if !reflect.DeepEqual(before[field], after[field]) {
			patch = append(patch, jsonpatch.NewOperation("add", "/"+field, after[field]))
		}
	}
	for field := range before {
		if _, kept := after[field]; !kept {
			patch = append(patch, jsonpatch.NewOperation("remove", "/"+field, nil))
		}
	}
	return patch
}
