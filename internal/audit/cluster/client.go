// Package cluster is the audit commands' access to an API server.
package cluster

import (
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	registrationclient "k8s.io/client-go/kubernetes/typed/admissionregistration/v1"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"

	"github.com/hooktrail/hooktrail/record"
)

// Client is a connection, together with the kinds that the cluster served when it was made.
type Client struct {
	// Namespace applies to objects that name none.
	Namespace string
	Discovery *discovery.DiscoveryClient
	// PublicKeys returns the keys with which the recorder signs, or none if they cannot be read.
	PublicKeys func() []ed25519.PublicKey

	dynamic      *dynamic.DynamicClient
	metadata     metadata.Interface
	registration *registrationclient.AdmissionregistrationV1Client
	kinds        []Kind
	// unavailable are the API groups whose kinds could not be discovered.
	unavailable []Gap
}

// Connect discovers a cluster. It uses no cache, since a stale one would leave new kinds out of an audit.
func Connect(config *rest.Config, namespace string) (*Client, error) {
	config = rest.CopyConfig(config)
	config.QPS = -1
	// Listing every kind includes the deprecated ones, which is not the user's doing.
	config.WarningHandler = rest.NoWarnings{}
	connection, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, err
	}
	c := &Client{Namespace: namespace}
	var errs [4]error
	c.Discovery, errs[0] = discovery.NewDiscoveryClientForConfigAndClient(config, connection)
	c.dynamic, errs[1] = dynamic.NewForConfigAndClient(config, connection)
	c.metadata, errs[2] = metadata.NewForConfigAndClient(config, connection)
	c.registration, errs[3] = registrationclient.NewForConfigAndClient(config, connection)
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	c.PublicKeys = sync.OnceValue(c.readPublicKeys)
	if err := c.discover(); err != nil {
		return nil, fmt.Errorf("cannot reach the cluster: %w", err)
	}
	return c, nil
}

func (c *Client) readPublicKeys() (keys []ed25519.PublicKey) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	holder, err := c.registration.ValidatingWebhookConfigurations().Get(ctx, record.KeyHolder, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		holder, err = c.registration.ValidatingWebhookConfigurations().Get(ctx, record.LocalKeyHolder, metav1.GetOptions{})
	}
	if err != nil {
		return nil
	}
	for _, w := range holder.Webhooks {
		keys = append(keys, record.PublicKeys(w.ClientConfig.CABundle)...)
	}
	return keys
}

// Ref names one object.
type Ref struct {
	Kind            Kind
	Namespace, Name string
}

// Subject returns the object's name as records spell it.
func (r Ref) Subject() record.Subject {
	return record.Subject{APIVersion: r.Kind.APIVersion(), Kind: r.Kind.Name, Namespace: r.Namespace, Name: r.Name}
}

func (r Ref) String() string { return r.Subject().String() }

// Ref names an object of a kind. An empty namespace means the client's.
func (c *Client) Ref(kind Kind, namespace, name string) Ref {
	switch {
	case !kind.Namespaced:
		namespace = ""
	case namespace == "":
		namespace = c.Namespace
	}
	return Ref{Kind: kind, Namespace: namespace, Name: name}
}

// Resolve reads arguments as kubectl does: TYPE/NAME..., or TYPE NAME....
func (c *Client) Resolve(args []string) ([]Ref, error) {
	common := ""
	if len(args) > 1 && !strings.Contains(args[0], "/") {
		common, args = args[0]+"/", args[1:]
	}
	refs := make([]Ref, len(args))
	for i, arg := range args {
		kindName, name, _ := strings.Cut(common+arg, "/")
		if name == "" || strings.Contains(name, "/") {
			return nil, fmt.Errorf("%q names no object: write TYPE/NAME, as in deployment/app", common+arg)
		}
		kind, err := c.KindNamed(kindName)
		if err != nil {
			return nil, err
		}
		refs[i] = c.Ref(kind, "", name)
	}
	return refs, nil
}

// Objects returns the client for a kind in one namespace.
func (c *Client) Objects(kind Kind, namespace string) dynamic.ResourceInterface {
	return c.dynamic.Resource(kind.Resource).Namespace(namespace)
}

// Get reads an object. If it has a record, it is read in the API version that the record's paths refer to.
func (c *Client) Get(ctx context.Context, ref Ref) (map[string]any, error) {
	object, err := c.Objects(ref.Kind, ref.Namespace).Get(ctx, ref.Name, metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	r, _ := c.RecordOf(object.Object)
	if kind, err := c.KindOf(r.Object.APIVersion, r.Object.Kind); err == nil && kind.Resource != ref.Kind.Resource {
		if object, err = c.Objects(kind, ref.Namespace).Get(ctx, ref.Name, metav1.GetOptions{}); err != nil {
			return nil, err
		}
	}
	return object.Object, nil
}

// RecordOf returns an object's own record. That is the zero value if it has none, or a copy of another object's.
func (c *Client) RecordOf(object map[string]any) (record.Record, error) {
	return record.DecodeVerified(record.SubjectOf(object), record.Text(object), c.PublicKeys())
}
