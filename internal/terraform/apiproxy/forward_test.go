package apiproxy_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"sync/atomic"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/internal/terraform/apiproxy"
	"github.com/hooktrail/hooktrail/record"
)

func echo(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	w.Header().Set("Warning", `299 - "mind"`)
	reply(http.StatusOK, fmt.Sprintf(`{"echo":"%s|%s|%s|%s"}`, r.Header.Get("Authorization"), r.UserAgent(), r.URL.RawQuery, body))(w, r)
}

func TestARequestArrivesAsTheUsers(t *testing.T) {
	f := newFixture(t)
	f.on(webPath, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, f.cluster.URL+"/prefix/moved?"+r.URL.RawQuery, http.StatusTemporaryRedirect)
	})
	f.on("/moved", echo)
	result := f.ask(t, "PATCH", webPath+"?force=true", "[]")
	body, err := result.Raw()
	assert.NoError(t, err)
	equal(t, string(body), `{"echo":"Bearer user|HashiCorp/1.0|force=true|[]"}`)
	equal(t, len(result.Warnings()), 1)
}

func TestOnlyTheProviderIsServed(t *testing.T) {
	f := newFixture(t)
	for _, token := range []string{"", "user"} {
		equal(t, apierrors.IsUnauthorized(f.client(t, token).Get().AbsPath(webPath).Do(t.Context()).Error()), true)
	}
	equal(t, len(f.seen()), 0)
	equal(t, string(apiproxy.Redact([]byte("Bearer "+f.endpoint.Token+"."))), "Bearer REDACTED.")
}

func TestAStreamFlowsBeforeItEnds(t *testing.T) {
	f := newFixture(t)
	f.on(configMaps, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintln(w, "event")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	stream, err := f.provider.Get().AbsPath(configMaps).Param("watch", "true").Stream(t.Context())
	assert.NoError(t, err)
	defer stream.Close()
	event, err := bufio.NewReader(stream).ReadString('\n')
	assert.NoError(t, err)
	equal(t, event, "event\n")
}

func TestADialErrorHasItsCause(t *testing.T) {
	f := newFixture(t)
	f.cluster.Close()
	fails(t, f.ask(t, "GET", webPath, "").Error(), "refused")
}

func TestWatchesKeepTheLastGoodAnswer(t *testing.T) {
	f := newFixture(t)
	f.on(webPath, func(w http.ResponseWriter, r *http.Request) {
		reply(http.StatusOK, fmt.Sprintf(`{"accept":%q}`, r.Header.Get("Accept")))(w, r)
	})
	otherVersion := web
	otherVersion.Version = "v2"
	first, second, closed := f.Watch(web), f.Watch(otherVersion), f.Watch(web)
	closed.Close()
	body, err := f.provider.Get().AbsPath(webPath).SetHeader("Accept", runtime.ContentTypeProtobuf).DoRaw(t.Context())
	assert.NoError(t, err)
	equal(t, string(body), `{"accept":"application/json"}`)
	assert.NoError(t, f.ask(t, "GET", webPath+"/status", "").Error())
	f.on(webPath, reply(http.StatusNotFound, "{}"))
	equal(t, apierrors.IsNotFound(f.ask(t, "GET", webPath, "").Error()), true)

	equal(t, first.Last()["accept"], "application/json")
	equal(t, second.Last()["accept"], "application/json")
	equal(t, closed.Last() == nil, true)
}

func TestSendRetriesAndReturnsRefusals(t *testing.T) {
	f := newFixture(t)
	var tries atomic.Int32
	f.on(configMaps, func(w http.ResponseWriter, r *http.Request) {
		if tries.Add(1) > 1 {
			echo(w, r)
			return
		}
		w.Header().Set("Retry-After", "0")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	object, err := f.Send(t.Context(), apiproxy.Request{Method: "POST", Ref: web, Query: url.Values{"dryRun": {"All"}}, UserAgent: "agent", Body: []byte("{}")})
	assert.NoError(t, err)
	equal(t, object["echo"], "Bearer user|agent|dryRun=All|{}")

	f.on(webPath, reply(http.StatusConflict, `{"apiVersion":"v1","kind":"Status","status":"Failure","reason":"Conflict","code":409,"message":"stale"}`))
	_, err = f.Send(t.Context(), apiproxy.Request{Method: "PUT", Ref: web, Body: []byte("{}")})
	equal(t, apierrors.IsConflict(err), true)
	fails(t, err, "stale")
}

func TestLocate(t *testing.T) {
	f := newFixture(t)
	locate := func(subject record.Subject, want apiproxy.Ref) {
		t.Helper()
		got, err := f.Locate(t.Context(), subject)
		assert.NoError(t, err)
		equal(t, got, want)
	}
	locate(record.Subject{APIVersion: "networking.k8s.io/v1", Kind: "Ingress", GenerateName: "web-"}, apiproxy.Ref{Group: "networking.k8s.io", Version: "v1", Resource: "ingresses", Namespace: "default", Name: "web-"})
	locate(record.Subject{APIVersion: "v1", Kind: "Node", Namespace: "shop", Name: "one"}, apiproxy.Ref{Version: "v1", Resource: "nodes", Name: "one"})
	equal(t, len(f.seen()), 0)

	mouse := record.Subject{APIVersion: "example.com/v1", Kind: "Mouse", Namespace: "shop", Name: "one"}
	f.on("/apis/example.com/v1", reply(http.StatusOK, `{"apiVersion":"v1","kind":"APIResourceList"}`))
	_, err := f.Locate(t.Context(), mouse)
	equal(t, apierrors.IsNotFound(err), true)
	f.on("/apis/example.com/v1", reply(http.StatusOK,
		`{"apiVersion":"v1","kind":"APIResourceList","resources":[{"name":"mice","kind":"Mouse","namespaced":true},{"name":"mice/status","kind":"Mouse"}]}`))
	for range 2 {
		locate(mouse, apiproxy.Ref{Group: "example.com", Version: "v1", Resource: "mice", Namespace: "shop", Name: "one"})
	}
	equal(t, len(f.seen()), 2)
}

func TestADryRunIsRepeatedAfterAFaultAndNotAfterARefusal(t *testing.T) {
	for code, wantAttempts := range map[int]int{http.StatusInternalServerError: 2, http.StatusUnauthorized: 2, http.StatusForbidden: 1} {
		f := newFixture(t)
		f.on(webPath, func(w http.ResponseWriter, r *http.Request) {
			f.on(webPath, nil)
			reply(code, "{}")(w, r)
		})
		_, err := f.SendRetrying(t.Context(), apiproxy.Request{Method: "PUT", Ref: web, Query: url.Values{"dryRun": {"All"}}, Body: []byte("{}")})
		equal(t, len(f.writes()), wantAttempts)
		equal(t, err == nil, wantAttempts > 1)
	}
}
