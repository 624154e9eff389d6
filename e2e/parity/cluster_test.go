package parity

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
)

// controllers are those that the provider waits for. Others would write at times that no test controls.
var controllers = []string{
	"garbagecollector", "persistentvolume-binder", "pv-protection", "pvc-protection", "resourcequota", "serviceaccount-token",
}

// cluster is a control plane that holds testdata/existing.yaml.
type cluster struct {
	*lab.Cluster
	// client keeps quiet about deprecated resources.
	client    dynamic.Interface
	resources []schema.GroupVersionResource
}

func startCluster(t *testing.T) *cluster {
	t.Helper()
	c := &cluster{Cluster: lab.StartForTest(t, lab.Options{Controllers: controllers})}
	_, err := c.Person.Kubectl(t.Context(), "create", "-f", "testdata/existing.yaml")
	assert.NoError(t, err)
	config := rest.CopyConfig(c.Person.Config)
	config.WarningHandler = rest.NoWarnings{}
	c.client, err = dynamic.NewForConfig(config)
	assert.NoError(t, err)
	assert.NoError(t, lab.WaitFor(t.Context(), "the custom resources", c.discover))
	return c
}

// discover finds every resource that can be listed, except events, which tell of timing and not of Terraform's work.
func (c *cluster) discover(context.Context) error {
	lists, err := c.Person.Clientset.Discovery().ServerPreferredResources()
	if err != nil {
		return err
	}
	found, err := discovery.GroupVersionResources(discovery.FilteredBy(discovery.SupportsAllVerbs{Verbs: []string{"list", "create"}}, lists))
	if err != nil {
		return err
	}
	for _, custom := range []string{"blobs", "gadgets"} {
		if _, served := found[schema.GroupVersionResource{Group: "example.com", Version: "v1", Resource: custom}]; !served {
			return fmt.Errorf("%s are not served", custom)
		}
	}
	for resource := range found {
		if resource.Resource != "events" {
			c.resources = append(c.resources, resource)
		}
	}
	return nil
}

// objects returns those that have the word in their namespace, or in their name if they have no namespace.
func (c *cluster) objects(ctx context.Context, word string) ([]unstructured.Unstructured, error) {
	var objects []unstructured.Unstructured
	for _, resource := range c.resources {
		list, err := c.client.Resource(resource).List(ctx, metav1.ListOptions{})
		if err != nil {
			return nil, fmt.Errorf("listing %s: %w", resource.Resource, err)
		}
		objects = append(objects, slices.DeleteFunc(list.Items, func(object unstructured.Unstructured) bool {
			return !strings.Contains(cmp.Or(object.GetNamespace(), object.GetName()), word)
		})...)
	}
	return objects, nil
}

// startHelpers does the work of two controllers until the test ends. The lab has no signer, and the real namespace
// controller finishes nothing while an APIService is without a server.
func (c *cluster) startHelpers(t *testing.T, certificate []byte) {
	var running sync.WaitGroup
	t.Cleanup(running.Wait)
	// A request that is cancelled halfway makes the client log an error.
	ctx := context.WithoutCancel(t.Context())
	running.Go(func() {
		for {
			select {
			case <-t.Context().Done():
				return
			case <-time.After(250 * time.Millisecond):
				// The next round repeats what fails, and a lasting failure ends the provider's wait with an error.
				_ = signRequests(ctx, c.Controller.Clientset, certificate)
				_ = finalizeNamespaces(ctx, c.Controller.Clientset)
			}
		}
	})
}

func signRequests(ctx context.Context, client kubernetes.Interface, certificate []byte) error {
	requests := client.CertificatesV1().CertificateSigningRequests()
	list, err := requests.List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	for _, request := range list.Items {
		if len(request.Status.Conditions) > 0 && len(request.Status.Certificate) == 0 {
			request.Status.Certificate = certificate
			if _, err := requests.UpdateStatus(ctx, &request, metav1.UpdateOptions{}); err != nil {
				return err
			}
		}
	}
	return nil
}

func finalizeNamespaces(ctx context.Context, client kubernetes.Interface) error {
	namespaces := client.CoreV1().Namespaces()
	list, err := namespaces.List(ctx, metav1.ListOptions{FieldSelector: "status.phase=Terminating"})
	if err != nil {
		return err
	}
	for _, namespace := range list.Items {
		namespace.Spec.Finalizers = nil
		if _, err := namespaces.Finalize(ctx, &namespace, metav1.UpdateOptions{}); err != nil {
			return err
		}
	}
	return nil
}
