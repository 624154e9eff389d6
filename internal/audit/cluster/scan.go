package cluster

import (
	"context"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/hooktrail/hooktrail/record"
)

const (
	pageSize = 500
	// kindsAhead is how many kinds are listed at once. Each holds at most two pages.
	kindsAhead = 8
)

// Scope selects objects.
type Scope struct {
	// Kinds are names that [Client.KindNamed] takes. None means every kind.
	Kinds []string
	// AllNamespaces also brings in the kinds that have no namespace.
	AllNamespaces bool
	// Selector is a label selector.
	Selector string
	// Progress, if set, is told of each page.
	Progress func(text string)
}

// Describe puts a scope into words.
func (c *Client) Describe(scope Scope) string {
	text := "namespace " + c.Namespace
	if scope.AllNamespaces {
		text = "all namespaces"
	}
	if filters := strings.Trim(strings.Join(scope.Kinds, ",")+" "+scope.Selector, " "); filters != "" {
		text += " (" + filters + ")"
	}
	return text
}

// Gap is something that could not be read.
type Gap struct {
	What   string `json:"what"`
	Reason string `json:"reason"`
}

// Listed is the metadata of one object.
type Listed struct {
	Ref
	Metadata *metav1.ObjectMeta
	client   *Client
}

// Record is [Client.RecordOf] for a listed object.
func (l Listed) Record() (record.Record, error) {
	return record.DecodeVerified(l.Subject(), l.Metadata.Annotations[record.Annotation], l.client.PublicKeys())
}

type page struct {
	items []metav1.PartialObjectMetadata
	err   error
}

// Scan visits the metadata of each object in scope, kind by kind, sorted by namespace
// and name. Kinds that cannot be listed are returned as gaps, unless none can.
func (c *Client) Scan(ctx context.Context, scope Scope, visit func(Listed) error) ([]Gap, error) {
	kinds, gaps, err := c.kindsIn(scope)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var listings []<-chan page
	objects, failed := 0, 0
	for i, kind := range kinds {
		for len(listings) < min(i+kindsAhead, len(kinds)) {
			listings = append(listings, c.list(ctx, kinds[len(listings)], scope))
		}
		for p := range listings[i] {
			if p.err != nil {
				gaps = append(gaps, Gap{What: kind.String(), Reason: reason(p.err)})
				if failed++; failed == len(kinds) {
					return nil, fmt.Errorf("nothing could be listed: %w", p.err)
				}
			}
			for n := range p.items {
				metadata := &p.items[n].ObjectMeta
				if err := visit(Listed{Ref{kind, metadata.Namespace, metadata.Name}, metadata, c}); err != nil {
					return nil, err
				}
			}
			if objects += len(p.items); scope.Progress != nil {
				scope.Progress(fmt.Sprintf("Reading kind %d of %d, %d objects so far", i+1, len(kinds), objects))
			}
		}
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
	}
	return gaps, nil
}

func (c *Client) kindsIn(scope Scope) (kinds []Kind, gaps []Gap, err error) {
	if _, err := labels.Parse(scope.Selector); err != nil {
		return nil, nil, fmt.Errorf("selector %q: %w", scope.Selector, err)
	}
	if len(scope.Kinds) == 0 {
		kinds = slices.DeleteFunc(c.Recordable(), func(k Kind) bool { return !k.Namespaced && !scope.AllNamespaces })
		return kinds, slices.Clone(c.unavailable), nil
	}
	for _, name := range scope.Kinds {
		kind, err := c.KindNamed(name)
		if err != nil {
			return nil, nil, err
		}
		if !slices.ContainsFunc(kinds, func(k Kind) bool { return k.String() == kind.String() }) {
			kinds = append(kinds, kind)
		}
	}
	return kinds, nil, nil
}

func (c *Client) list(ctx context.Context, kind Kind, scope Scope) <-chan page {
	namespace := c.Namespace
	if scope.AllNamespaces || !kind.Namespaced {
		namespace = metav1.NamespaceAll
	}
	pages := make(chan page, 1)
	go func() {
		defer close(pages)
		options := metav1.ListOptions{LabelSelector: scope.Selector, Limit: pageSize}
		for more := true; more; more = options.Continue != "" {
			list, err := c.metadata.Resource(kind.Resource).Namespace(namespace).List(ctx, options)
			p := page{err: err}
			if options.Continue = ""; err == nil {
				p.items, options.Continue = list.Items, list.Continue
			}
			select {
			case pages <- p:
			case <-ctx.Done():
				return
			}
		}
	}()
	return pages
}

func reason(err error) string {
	if apierrors.IsForbidden(err) {
		return "forbidden"
	}
	return "unavailable: " + err.Error()
}
