package apiproxy_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/internal/terraform/apiproxy"
)

func answerWithBody(_ context.Context, r apiproxy.Request) (map[string]any, error) { return r.Object() }

func TestOnlyTheNextWriteIsIntercepted(t *testing.T) {
	f := newFixture(t)
	release, err := f.Intercept(t.Context(), web, answerWithBody)
	assert.NoError(t, err)
	defer release()
	for _, passing := range [][2]string{{"PUT", webPath + "?dryRun=All"}, {"PUT", webPath + "/status"}, {"PUT", webPath + "2"}, {"DELETE", webPath}, {"POST", configMaps}} {
		assert.NoError(t, f.ask(t, passing[0], passing[1], `{"metadata":{"name":"other"}}`).Error())
	}
	body, err := f.ask(t, "PATCH", webPath, "data: {size: 1}").Raw()
	assert.NoError(t, err)
	equal(t, string(body), `{"apiVersion":"v1","data":{"size":1},"kind":"ConfigMap"}`+"\n")
	equal(t, len(f.writes()), 5)
	assert.NoError(t, f.ask(t, "PATCH", webPath, "{}").Error())
	equal(t, len(f.writes()), 6)
}

func TestAProtobufCreationMatchesByGenerateName(t *testing.T) {
	f := newFixture(t)
	release, err := f.Intercept(t.Context(), web, answerWithBody)
	assert.NoError(t, err)
	defer release()
	body, err := runtime.Encode(protobuf.NewSerializer(nil, nil), &corev1.ConfigMap{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"}, ObjectMeta: metav1.ObjectMeta{GenerateName: "web"}, Immutable: new(false),
	})
	assert.NoError(t, err)
	answer, err := f.provider.Post().AbsPath(configMaps).SetHeader("Content-Type", runtime.ContentTypeProtobuf).Body(body).DoRaw(t.Context())
	assert.NoError(t, err)
	equal(t, string(answer), `{"apiVersion":"v1","immutable":false,"kind":"ConfigMap","metadata":{"generateName":"web"}}`+"\n")
	equal(t, len(f.seen()), 0)
}

func TestAFailedHandlerForwardsNothing(t *testing.T) {
	for want, failure := range map[string]func() error{
		"slow down":     func() error { return fmt.Errorf("updating: %w", apierrors.NewTooManyRequests("slow down", 1)) },
		"no route":      func() error { return errors.New("no route") },
		"please report": func() error { panic("secret") },
	} {
		f := newFixture(t)
		release, err := f.Intercept(t.Context(), web, func(context.Context, apiproxy.Request) (map[string]any, error) { return nil, failure() })
		assert.NoError(t, err)
		err = f.ask(t, "PUT", webPath, "{}").Error()
		release()
		fails(t, err, want)
		equal(t, strings.Contains(err.Error(), "secret"), false)
		equal(t, apierrors.IsTooManyRequests(err), want == "slow down")
		equal(t, len(f.seen()), 0)
	}
}

func TestInterceptionsOfOneObjectTakeTurns(t *testing.T) {
	f := newFixture(t)
	var writers sync.WaitGroup
	for n := range 20 {
		writers.Go(func() {
			var got string
			release, err := f.Intercept(t.Context(), web, func(_ context.Context, r apiproxy.Request) (map[string]any, error) {
				got = string(r.Body)
				return map[string]any{}, nil
			})
			if err != nil {
				t.Error(err)
				return
			}
			var want string
			if n%2 == 0 {
				want = fmt.Sprint(n)
				equal(t, f.ask(t, "PATCH", webPath, want).Error(), nil)
			}
			release()
			release()
			equal(t, got, want)
		})
	}
	writers.Wait()
	equal(t, len(f.seen()), 0)

	release, err := f.Intercept(t.Context(), web, answerWithBody)
	assert.NoError(t, err)
	defer release()
	ended, end := context.WithCancel(t.Context())
	end()
	_, err = f.Intercept(ended, web, answerWithBody)
	equal(t, errors.Is(err, context.Canceled), true)
}

func TestReleaseWaitsForARunningHandler(t *testing.T) {
	f := newFixture(t)
	started, finished := make(chan struct{}), false
	release, err := f.Intercept(t.Context(), web, func(ctx context.Context, _ apiproxy.Request) (map[string]any, error) {
		close(started)
		defer func() { finished = true }()
		return f.Send(ctx, apiproxy.Request{Method: "GET", Ref: web})
	})
	assert.NoError(t, err)
	var provider sync.WaitGroup
	provider.Go(func() { equal(t, f.ask(t, "PUT", webPath, "{}").Error(), nil) })
	<-started
	release()
	equal(t, finished, true)
	provider.Wait()
}

func TestACapturedNameNeverReachesTheCluster(t *testing.T) {
	f := newFixture(t)
	name, written, release := f.Capture()
	equal(t, len(validation.IsDNS1035Label(name)), 0)
	refused := func(method, uri, body string) {
		t.Helper()
		equal(t, apierrors.IsBadRequest(f.ask(t, method, uri, body).Error()), true)
	}
	refused("GET", configMaps+"/"+name, "")
	_, found := written()
	equal(t, found, false)
	body := `{"metadata":{"name":"` + name + `"}}`
	refused("POST", configMaps, body)
	refused("POST", configMaps, body+" ")
	release()
	refused("POST", configMaps, body)
	refused("DELETE", configMaps+"/"+name, "")

	first, _ := written()
	equal(t, string(first.Body), body)
	equal(t, first.Ref.Name, name)
	equal(t, len(f.seen()), 0)
	equal(t, f.checks.Load(), 0)
}
