package auditlog

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/hooktrail/hooktrail/internal/audit"
	"github.com/hooktrail/hooktrail/record"
)

// event is the part of audit.k8s.io/v1 Event that attribution needs.
type event struct {
	Verb       string `json:"verb"`
	RequestURI string `json:"requestURI"`
	ObjectRef  struct {
		APIGroup    string `json:"apiGroup"`
		Resource    string `json:"resource"`
		Namespace   string `json:"namespace"`
		Name        string `json:"name"`
		Subresource string `json:"subresource"`
	} `json:"objectRef"`
	ResponseStatus struct {
		Code int `json:"code"`
	} `json:"responseStatus"`
	RequestObject  json.RawMessage `json:"requestObject"`
	ResponseObject struct {
		Metadata struct {
			Name string `json:"name"`
		} `json:"metadata"`
	} `json:"responseObject"`
	Annotations map[string]string `json:"annotations"`
}

// mutation is one webhook call that changed the object.
type mutation struct {
	webhook      audit.Webhook
	round, index int
	// patch is nil below audit level Request.
	patch []operation
}

func (e event) object() objectKey {
	ref := e.ObjectRef
	if ref.APIGroup == "" && ref.Resource == "namespaces" {
		ref.Namespace = "" // The log puts a Namespace inside itself.
	}
	return objectKey{ref.APIGroup, ref.Resource, ref.Namespace, cmp.Or(ref.Name, e.ResponseObject.Metadata.Name)}
}

// isStored reports whether the event is a write that took effect.
func (e event) isStored() bool {
	_, query, _ := strings.Cut(e.RequestURI, "?")
	options, _ := url.ParseQuery(query)
	return slices.Contains([]string{"create", "update", "patch"}, e.Verb) && e.ResponseStatus.Code/100 == 2 && !options.Has("dryRun")
}

// creates reports whether the object is new. A subresource, such as a ServiceAccount's token, answers 201 too.
func (e event) creates() bool {
	return e.ResponseStatus.Code == http.StatusCreated && e.ObjectRef.Subresource == ""
}

// submitted returns the object that the first webhook saw, short of defaults, or nil if the request was a patch.
func (e event) submitted() map[string]any {
	var object map[string]any
	if e.Verb == "patch" && !e.creates() || e.ObjectRef.Subresource != "" || json.Unmarshal(e.RequestObject, &object) != nil {
		return nil
	}
	return object
}

// mutations lists, in order, the calls to other webhooks than the recorder's that changed the object.
func (e event) mutations() []mutation {
	var mutations []mutation
	for key, text := range e.Annotations {
		var m mutation
		var call struct {
			audit.Webhook
			Mutated bool        `json:"mutated"`
			Patch   []operation `json:"patch"`
		}
		if _, err := fmt.Sscanf(key, "mutation.webhook.admission.k8s.io/round_%d_index_%d", &m.round, &m.index); err != nil {
			continue
		}
		if json.Unmarshal([]byte(text), &call) != nil || !call.Mutated || isRecorder(call.Webhook) {
			continue
		}
		m.webhook = call.Webhook
		if json.Unmarshal([]byte(e.Annotations["patch"+strings.TrimPrefix(key, "mutation")]), &call) == nil {
			m.patch = call.Patch
		}
		mutations = append(mutations, m)
	}
	slices.SortFunc(mutations, func(a, b mutation) int { return cmp.Or(a.round-b.round, a.index-b.index) })
	return mutations
}

const recorderDomain = ".hooktrail.admission.kubernetes.io"

func isRecorder(w audit.Webhook) bool { return strings.HasSuffix(w.Name, recorderDomain) }

// testimony is the recorder's list of what a write brought, which it puts into the event at every level.
type testimony struct {
	// lists has "; " before and after each entry's ID.
	lists string
	// isComplete is false if the recorder did not answer, or had no room for all.
	isComplete bool
}

var cutShort = regexp.MustCompile(`(^|; )\d+ more$`)

func (e event) testimony() testimony {
	var t testimony
	called, failed := false, false
	for key, text := range e.Annotations {
		switch {
		case strings.Contains(key, recorderDomain+"/injected"):
			t.lists, failed = t.lists+"; "+text+"; ", failed || cutShort.MatchString(text)
		case strings.HasPrefix(key, "failed-open."):
			failed = failed || strings.HasSuffix(text, recorderDomain)
		case strings.HasPrefix(key, "mutation."):
			called = called || strings.Contains(text, `"record`+recorderDomain+`"`)
		}
	}
	t.isComplete = called && !failed
	return t
}

func (t testimony) names(e record.Entry) bool { return strings.Contains(t.lists, "; "+e.ID()+"; ") }
