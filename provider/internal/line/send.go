package line

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"
)

// Send makes one request as the provider's user, and asks for JSON. It retries as
// client-go does on 429, and has no client-side rate limit. The cluster's refusals
// are StatusErrors.
func (l *Line) Send(ctx context.Context, r Request) (map[string]any, error) {
	// A review of one's own rights is never stored.
	if r.Method != http.MethodGet && r.Ref.Group != "authorization.k8s.io" {
		if err := l.checkOnce(ctx, r.Ref); err != nil {
			return nil, err
		}
	}
	request := l.rest.Verb(r.Method).AbsPath(groupVersionPath(r.Ref.Group, r.Ref.Version)).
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
