package apiproxy_test

import (
	"errors"
	"fmt"
	"net/http"
	"sync"
	"testing"

	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/internal/terraform/apiproxy"
)

func TestTheCheckIsMadeOnceAndOnlyForWrites(t *testing.T) {
	f := newFixture(t)
	assert.NoError(t, f.ask(t, "GET", webPath, "").Error())
	equal(t, f.checks.Load(), 0)
	var writers sync.WaitGroup
	for range 5 {
		writers.Go(func() { equal(t, f.ask(t, "PATCH", webPath+"?dryRun=All", "{}").Error(), nil) })
	}
	writers.Wait()
	equal(t, f.checks.Load(), 1)
}

func TestWhatTheCheckAccepts(t *testing.T) {
	denial := func(user string) string { return "namespaces is forbidden: User " + user + " cannot get it" }
	denied := apiproxy.Reading{Failure: "Error: " + denial("tenant")}
	for name, c := range map[string]struct {
		// forbidden keeps the API proxy's user from reading namespaces.
		forbidden, absent bool
		namespace, object apiproxy.Reading
		mismatch          bool
	}{
		"another cluster":        {namespace: apiproxy.Reading{UID: "theirs"}, mismatch: true},
		"only they are refused":  {namespace: denied, mismatch: true},
		"only we are refused":    {forbidden: true, namespace: apiproxy.Reading{UID: "ours"}, mismatch: true},
		"another user":           {forbidden: true, namespace: apiproxy.Reading{Failure: denial("stranger")}, mismatch: true},
		"the same object":        {forbidden: true, namespace: denied, object: apiproxy.Reading{UID: "ours"}},
		"another object":         {forbidden: true, namespace: denied, object: apiproxy.Reading{UID: "theirs"}, mismatch: true},
		"only we see the object": {forbidden: true, namespace: denied, mismatch: true},
		"they fail on a new one": {forbidden: true, namespace: denied, absent: true, object: apiproxy.Reading{Failure: "not found"}},
		"nobody sees the object": {forbidden: true, namespace: denied, absent: true},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.directProvider = func(name string) apiproxy.Reading {
				if name == web.Name {
					return c.object
				}
				return c.namespace
			}
			if c.forbidden {
				refusal := reply(http.StatusForbidden, fmt.Sprintf(`{"apiVersion":"v1","kind":"Status","status":"Failure","code":403,"message":%q}`, denial("tenant")))
				f.on(kubeSystem, refusal)
				f.on("/api/v1/namespaces/shop", refusal)
			}
			if c.absent {
				f.on(webPath, reply(http.StatusNotFound, "{}"))
			}
			_, err := f.Send(t.Context(), apiproxy.Request{Method: "POST", Ref: web, Body: []byte("{}")})
			equal(t, errors.Is(err, apiproxy.ErrMismatch), c.mismatch)
			equal(t, f.ask(t, "DELETE", configMaps, "").Error() != nil, c.mismatch)
			equal(t, len(f.writes()) == 0, c.mismatch)
			equal(t, f.checks.Load(), 1)
		})
	}
}

func TestAnOutageDuringTheCheckIsNotRemembered(t *testing.T) {
	f := newFixture(t)
	f.on(kubeSystem, reply(http.StatusServiceUnavailable, "{}"))
	fails(t, f.ask(t, "PUT", webPath, "{}").Error(), "could not check")
	equal(t, len(f.writes()), 0)
	f.on(kubeSystem, nil)
	healthy := f.directProvider
	f.directProvider = func(string) apiproxy.Reading { return apiproxy.Reading{Failure: "no route"} }
	_, err := f.Send(t.Context(), apiproxy.Request{Method: "PUT", Ref: web, Body: []byte("{}")})
	fails(t, err, "no route")
	f.directProvider = healthy
	assert.NoError(t, f.ask(t, "PUT", webPath, "{}").Error())
}
