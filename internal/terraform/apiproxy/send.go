package apiproxy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/hooktrail/hooktrail/internal/denial"
)

// Send makes one request as the provider's user, and asks for JSON. It retries as
// client-go does on 429, and has no client-side rate limit. The cluster's refusals
// are StatusErrors.
func (p *Proxy) Send(ctx context.Context, r Request) (map[string]any, error) {
	if err := p.checkBefore(ctx, r); err != nil {
		return nil, err
	}
	return p.send(ctx, r)
}

// retryDelays are the pauses between the attempts of [Proxy.SendRetrying].
var retryDelays = []time.Duration{100 * time.Millisecond, 500 * time.Millisecond, time.Second, 2 * time.Second}

// patience is how long a dry run may take before the user hears of it, and how long a request is repeated.
// A webhook that times out would otherwise hold each object up once for every attempt.
const patience = 4 * time.Second

// Slowness returns a sentence about the first dry run that was slow, or "".
func (p *Proxy) Slowness() string {
	if text := p.slowness.Load(); text != nil {
		return *text
	}
	return ""
}

func (p *Proxy) noteSlowness(ref Ref) {
	text := fmt.Sprintf("A dry run for %s %q has had no answer for %s. A webhook may be slow or down; `hooktrail doctor` lists them.", ref.Resource, ref.Name, patience)
	if p.slowness.CompareAndSwap(nil, &text) {
		fmt.Fprintln(os.Stderr, "hooktrail:", text)
	}
}

// SendRetrying is [Proxy.Send] for a read or a dry run, which it repeats after a fault. A credential
// plugin is run again for an attempt that follows an expired token.
func (p *Proxy) SendRetrying(ctx context.Context, r Request) (map[string]any, error) {
	if err := p.checkBefore(ctx, r); err != nil {
		return nil, err
	}
	start := time.Now()
	if r.Query.Has("dryRun") {
		defer time.AfterFunc(patience, func() { p.noteSlowness(r.Ref) }).Stop()
	}
	answer, err := p.send(ctx, r)
	for _, delay := range retryDelays {
		if !denial.IsFault(err) || time.Since(start) > patience {
			break
		}
		select {
		case <-ctx.Done():
			return nil, err
		case <-time.After(delay):
		}
		answer, err = p.send(ctx, r)
	}
	return answer, err
}

// SendObject makes a request whose body is a JSON tree. Only a dry run is repeated after a fault.
func (p *Proxy) SendObject(ctx context.Context, r Request, body map[string]any) (_ map[string]any, err error) {
	if r.Body, err = json.Marshal(body); err != nil {
		return nil, err
	}
	if r.Query.Has("dryRun") {
		return p.SendRetrying(ctx, r)
	}
	return p.Send(ctx, r)
}

// WriteOptions returns the query of a write.
func WriteOptions(fieldManager string, dryRun bool) url.Values {
	query := url.Values{"fieldManager": {fieldManager}}
	if dryRun {
		query.Set("dryRun", metav1.DryRunAll)
	}
	return query
}

func (p *Proxy) checkBefore(ctx context.Context, r Request) error {
	// A review of one's own rights is never stored.
	if r.Method == http.MethodGet || r.Ref.Group == "authorization.k8s.io" {
		return nil
	}
	return p.checkOnce(ctx, r.Ref)
}

func (p *Proxy) send(ctx context.Context, r Request) (map[string]any, error) {
	request := p.rest.Verb(r.Method).AbsPath(groupVersionPath(r.Ref.Group, r.Ref.Version)).
		NamespaceIfScoped(r.Ref.Namespace, r.Ref.Namespace != "").Resource(r.Ref.Resource).
		SetHeader("Accept", runtime.ContentTypeJSON)
	if r.Method != http.MethodPost && r.Ref.Name != "" {
		request.Name(r.Ref.Name)
	}
	if r.Body != nil {
		request.Body(r.Body).SetHeader("Content-Type", cmp.Or(r.ContentType, runtime.ContentTypeJSON))
	}
	if r.UserAgent != "" {
		request.SetHeader("User-Agent", r.UserAgent)
	}
	for name, values := range r.Query {
		for _, value := range values {
			request.Param(name, value)
		}
	}
	result := request.Do(ctx)
	if err := result.Error(); err != nil {
		return nil, err
	}
	body, _ := result.Raw()
	var object map[string]any
	if json.Unmarshal(body, &object) != nil || object == nil {
		return nil, errors.New("the cluster's answer is not a JSON object")
	}
	return object, nil
}
