package webhook

import (
	"errors"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

var errMalformed = errors.New("not an admission review of an object")

// header is what both calls of one write have in common, and the call's own UID.
type header struct {
	UID  string `json:"uid"`
	Kind struct {
		Kind string `json:"kind"`
	} `json:"kind"`
	Resource struct {
		Group    string `json:"group"`
		Resource string `json:"resource"`
	} `json:"resource"`
	SubResource string `json:"subResource"`
	Namespace   string `json:"namespace"`
	Name        string `json:"name"`
	Operation   string `json:"operation"`
	UserInfo    struct {
		Username string   `json:"username"`
		Groups   []string `json:"groups"`
	} `json:"userInfo"`
	DryRun  bool `json:"dryRun"`
	Options struct {
		FieldManager string `json:"fieldManager"`
	} `json:"options"`
}

// logValues names the request without any of its content.
func (h *header) logValues() []any {
	return []any{"kind", h.Kind.Kind, "namespace", h.Namespace, "name", h.Name, "user", h.UserInfo.Username}
}

// request is an AdmissionRequest. Each reader picks types that skip what it does not need of the two objects.
type request[Object, Old any] struct {
	header
	Object    Object `json:"object"`
	OldObject Old    `json:"oldObject"`
}

// outline is the little of an object that can be read from a stream of any length.
type outline struct {
	Metadata outlineMetadata `json:"metadata"`
}

type outlineMetadata struct {
	UID             string  `json:"uid"`
	ResourceVersion string  `json:"resourceVersion"`
	SelfLink        *string `json:"selfLink"`
	Annotations     struct {
		Record *string `json:"hooktrail.admission.kubernetes.io/record"`
	} `json:"annotations"`
}

func (m *outlineMetadata) selfLink() string {
	if m.SelfLink == nil {
		return ""
	}
	return *m.SelfLink
}

type review[Object, Old any] struct {
	Request request[Object, Old] `json:"request"`
}

// decodeRequest reads a review whose object has metadata. Its errors quote no input, which may be a Secret.
func decodeRequest[Old any](body []byte) (*request[tree, Old], error) {
	var r review[tree, Old]
	err := json.Unmarshal(body, &r, lenient...)
	if errors.Is(err, errTooDeep) {
		return nil, errTooLarge
	}
	if err != nil || r.Request.UID == "" || objectAt(r.Request.Object.fields, "metadata") == nil {
		return nil, errMalformed
	}
	return &r.Request, nil
}

// skimRequest reads a review's outline. If the review breaks off, it returns what came before.
func skimRequest(body io.Reader) *request[outline, outline] {
	var r review[outline, outline]
	_ = json.UnmarshalRead(body, &r, lenient...) // The caller already knows that the review is unusable.
	return &r.Request
}

// answer is an AdmissionResponse. It has no way to deny.
type answer struct {
	uid      string
	patch    []operation
	warnings []string
	audit    map[string]string
}

func (a answer) encode() ([]byte, error) {
	type response struct {
		UID       string            `json:"uid"`
		Allowed   bool              `json:"allowed"`
		PatchType string            `json:"patchType,omitempty"`
		Patch     []byte            `json:"patch,omitempty"`
		Warnings  []string          `json:"warnings,omitempty"`
		Audit     map[string]string `json:"auditAnnotations,omitempty"`
	}
	r := response{UID: a.uid, Allowed: true, Warnings: a.warnings, Audit: a.audit}
	if len(a.patch) > 0 {
		var err error
		if r.Patch, err = json.Marshal(a.patch, jsontext.AllowInvalidUTF8(true)); err != nil {
			return nil, err
		}
		r.PatchType = "JSONPatch"
	}
	return json.Marshal(struct {
		APIVersion string   `json:"apiVersion"`
		Kind       string   `json:"kind"`
		Response   response `json:"response"`
	}{"admission.k8s.io/v1", "AdmissionReview", r}, jsontext.AllowInvalidUTF8(true))
}
