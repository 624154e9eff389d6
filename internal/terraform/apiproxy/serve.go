package apiproxy

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"
)

// serve decides what becomes of one request of the provider.
func (p *Proxy) serve(w http.ResponseWriter, in *http.Request) {
	defer refuseOnPanic(w)
	body, err := io.ReadAll(in.Body)
	if err != nil {
		refuse(w, err)
		return
	}
	ref, subresource := parsePath(in.URL.Path)
	r := Request{Method: in.Method, Ref: ref, ContentType: in.Header.Get("Content-Type"), Query: in.URL.Query(), UserAgent: in.UserAgent(), Body: body}
	if r.Method == http.MethodPost && ref.Name == "" {
		r.Ref.Name = r.nameInBody()
	}
	if p.capture(in.RequestURI, r) {
		refuse(w, apierrors.NewBadRequest("hooktrail keeps this request from the cluster"))
		return
	}
	if r.Method == http.MethodGet {
		var watches []*Watch
		if !subresource && !r.Query.Has("watch") {
			watches = p.watchesOf(ref)
		}
		// With several watches, it is not known which resource asks.
		if len(watches) == 1 {
			if object := watches[0].repeat(); object != nil {
				w.Header().Set("Content-Type", runtime.ContentTypeJSON)
				_, _ = w.Write(object) // The provider reports an answer that breaks off.
				return
			}
		}
		p.forward(w, in, body, watches)
		return
	}
	p.countWrite(r.Ref)
	w = countingWriter{w, sync.OnceFunc(func() { p.countWrite(r.Ref) })}
	if r.Method != http.MethodDelete && !subresource && !r.Query.Has("dryRun") {
		if object, handled, err := p.intercept(in.Context(), r); handled {
			switch {
			case err != nil:
				refuse(w, err)
			case r.Method == http.MethodPost:
				answer(w, http.StatusCreated, object)
			default:
				answer(w, http.StatusOK, object)
			}
			return
		}
	}
	if err := p.checkOnce(in.Context(), r.Ref); err != nil {
		refuse(w, err)
		return
	}
	p.forward(w, in, body, nil)
}

// countingWriter counts the end of a write before the provider can hear of it.
type countingWriter struct {
	http.ResponseWriter
	count func()
}

func (w countingWriter) WriteHeader(code int) {
	w.count()
	w.ResponseWriter.WriteHeader(code)
}

// Unwrap lets the reverse proxy flush and upgrade the connection.
func (w countingWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// refuseOnPanic has the provider report a panic, which the HTTP server would only log. Its value could hold a secret.
func refuseOnPanic(w http.ResponseWriter) {
	switch cause := recover(); cause {
	case nil:
	case http.ErrAbortHandler:
		panic(cause) // An answer was cut off, and the provider must see its connection break.
	default:
		refuse(w, fmt.Errorf("hooktrail failed while it handled this request (%T); please report that", cause))
	}
}

// refuse answers with an error as a Status. It sets no Retry-After, which is what client-go retries on.
func refuse(w http.ResponseWriter, err error) {
	status := metav1.Status{Code: http.StatusBadGateway}
	if refusal, is := errors.AsType[*apierrors.StatusError](err); is && refusal.ErrStatus.Code >= http.StatusBadRequest {
		status = *refusal.ErrStatus.DeepCopy()
	}
	status.APIVersion, status.Kind, status.Status, status.Message = "v1", "Status", metav1.StatusFailure, err.Error()
	if status.Details != nil {
		status.Details.RetryAfterSeconds = 0
	}
	answer(w, int(status.Code), status)
}

func answer[T map[string]any | metav1.Status](w http.ResponseWriter, code int, object T) {
	w.Header().Set("Content-Type", runtime.ContentTypeJSON)
	w.WriteHeader(code)
	_ = json.NewEncoder(w).Encode(object) // The provider reports an answer that it cannot read.
}
