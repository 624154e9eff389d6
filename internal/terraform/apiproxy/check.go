package apiproxy

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/hooktrail/hooktrail/record"
)

// DirectProvider calls up a provider that is configured as the user did. The API proxy dismisses it before it writes.
type DirectProvider func(ctx context.Context) (read Reader, dismiss func(), err error)

// Reader has a provider read an object of a built-in kind. An error means that it could
// not be asked, and is [errors.ErrUnsupported] if it has no way to read that kind.
type Reader func(ctx context.Context, subject record.Subject) (Reading, error)

// Reading is what a provider made of an object. It is zero if there is no such object.
type Reading struct {
	UID string
	// Failure is the text of the provider's errors.
	Failure string
}

// ErrMismatch refuses every write on an API proxy that does not lead where the provider would go.
var ErrMismatch = errors.New("hooktrail refuses to write: from the provider's settings it reached another cluster, or came as another user, " +
	"than the provider does. Nothing was written. Please report it, and run Terraform without hooktrail")

// check remembers whether the API proxy may write.
type check struct {
	directProvider DirectProvider
	// turn is a lock on the rest, for which a request can stop waiting.
	turn    chan struct{}
	done    bool
	verdict error
}

// attempts keeps a passing fault, or an object that changes between two reads, from refusing a write.
const attempts = 3

// checkOnce returns nil if the API proxy may write. A failure to find out is not remembered.
func (p *Proxy) checkOnce(ctx context.Context, written Ref) error {
	c := &p.check
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if c.done {
		return c.verdict
	}
	read, dismiss, err := c.directProvider(ctx)
	if err == nil {
		defer dismiss()
		for range attempts {
			if _, err = p.compare(ctx, read, landmarks(written)); err == nil {
				break
			}
		}
	}
	if err != nil && !errors.Is(err, ErrMismatch) {
		// Not wrapped: it is no answer to the write.
		return fmt.Errorf("hooktrail could not check that it reaches the provider's cluster, and wrote nothing: %s", err.Error())
	}
	c.done, c.verdict = true, err
	return err
}

// Confirm reports whether the reader certainly sees the API proxy's cluster. If so, no further check is made.
func (p *Proxy) Confirm(ctx context.Context, read Reader) bool {
	p.check.turn <- struct{}{}
	defer func() { <-p.check.turn }()
	p.check.done, _ = p.compare(ctx, read, landmarks(Ref{}))
	return p.check.done
}

// landmarks lists objects whose UID tells one cluster from another, for users with ever fewer rights.
func landmarks(written Ref) []record.Subject {
	subjects := []record.Subject{{APIVersion: "v1", Kind: "Namespace", Name: metav1.NamespaceSystem}}
	if written.Namespace != "" {
		subjects = append(subjects, record.Subject{APIVersion: "v1", Kind: "Namespace", Name: written.Namespace})
	}
	if kind := builtInKind(written); kind != "" && written.Name != "" {
		version := schema.GroupVersion{Group: written.Group, Version: written.Version}
		subjects = append(subjects, record.Subject{APIVersion: version.String(), Kind: kind, Namespace: written.Namespace, Name: written.Name})
	}
	return subjects
}

// compare reads subjects both ways until one has the same UID, which is proof.
// Being refused alike, or finding nothing alike, is neither proof nor an error.
func (p *Proxy) compare(ctx context.Context, read Reader, subjects []record.Subject) (proven bool, err error) {
	for _, subject := range subjects {
		theirs, err := read(ctx, subject)
		if errors.Is(err, errors.ErrUnsupported) {
			continue
		} else if err != nil {
			return false, err
		}
		ours, err := p.read(ctx, subject)
		switch {
		case err != nil:
			return false, err
		case ours.UID != "" && ours.UID == theirs.UID:
			return true, nil
		case ours == theirs, ours.Failure != "" && strings.Contains(theirs.Failure, ours.Failure):
		case theirs.Failure == "" || strings.Contains(theirs.Failure, "forbidden"):
			return false, ErrMismatch
		case subject.Kind == "Namespace":
			// With other kinds a failure says nothing: some fail on an object that does not exist yet.
			return false, fmt.Errorf("the provider fails on its own: %s", strings.TrimSpace(theirs.Failure))
		}
	}
	return false, nil
}

// read is the API proxy's own [Reader]. Its Failure is the part of a refusal that names the object and the user.
func (p *Proxy) read(ctx context.Context, subject record.Subject) (Reading, error) {
	ref, err := p.Locate(ctx, subject)
	if err != nil {
		return Reading{}, err
	}
	object, err := p.Send(ctx, Request{Method: http.MethodGet, Ref: ref})
	switch {
	case apierrors.IsNotFound(err):
		return Reading{}, nil
	case apierrors.IsForbidden(err), apierrors.IsUnauthorized(err):
		refusal, _, _ := strings.Cut(err.Error(), " cannot ")
		return Reading{Failure: refusal}, nil
	}
	return Reading{UID: string((&unstructured.Unstructured{Object: object}).GetUID())}, err
}
