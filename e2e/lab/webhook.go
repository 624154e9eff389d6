package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	admissionv1 "k8s.io/api/admission/v1"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	registrationclient "k8s.io/client-go/kubernetes/typed/admissionregistration/v1"
)

// Webhook is a scripted third-party mutating webhook. It fails closed.
type Webhook struct {
	// Name is the configuration's name, which decides the order of calls. The webhook in it is Name.example.com.
	Name string
	// Resources are plural names in any API group, such as "deployments" or "deployments/status".
	Resources []string
	// Operations default to CREATE and UPDATE.
	Operations []registrationv1.OperationType
	// Reinvocation defaults to Never.
	Reinvocation registrationv1.ReinvocationPolicyType
	// Namespace, if set, limits the webhook to objects in that namespace and to objects with that name.
	Namespace string
	// Edit changes the object in place. It is called concurrently. An error denies the write.
	Edit func(object *unstructured.Unstructured, request *admissionv1.AdmissionRequest) error
	// MaxBody, if set, is the longest review that it accepts.
	MaxBody int64
	// CoarsePatch replaces each changed top-level field whole. The default is a minimal JSON patch, as most webhooks send.
	CoarsePatch bool
}

// AddWebhook registers a webhook, and returns once the API server calls it.
func (c *Cluster) AddWebhook(ctx context.Context, hook Webhook) error {
	if _, err := c.configurations().Create(ctx, c.configuration(hook), metav1.CreateOptions{}); err != nil {
		return fmt.Errorf("registering the webhook %s: %w", hook.Name, err)
	}
	return c.SyncWebhooks(ctx)
}

// RemoveWebhook deletes a webhook configuration, and returns once the API server no longer calls it.
func (c *Cluster) RemoveWebhook(ctx context.Context, name string) error {
	if err := c.configurations().Delete(ctx, name, metav1.DeleteOptions{}); err != nil {
		return err
	}
	return c.SyncWebhooks(ctx)
}

// SyncWebhooks returns once admission reflects every change made so far to mutating webhook configurations,
// whoever made it.
func (c *Cluster) SyncWebhooks(ctx context.Context) error {
	name := barrierName()
	barrier := c.configuration(Webhook{
		Name: name, Namespace: name, Resources: []string{barrierResource},
		Edit: func(*unstructured.Unstructured, *admissionv1.AdmissionRequest) error {
			return errors.New("reached the barrier")
		},
	})
	if _, err := c.configurations().Create(ctx, barrier, metav1.CreateOptions{}); err != nil {
		return err
	}
	return errors.Join(c.awaitBarrier(ctx, name), c.configurations().Delete(ctx, name, metav1.DeleteOptions{}))
}

func (c *Cluster) configurations() registrationclient.MutatingWebhookConfigurationInterface {
	return c.Deployer.Clientset.AdmissionregistrationV1().MutatingWebhookConfigurations()
}

// configuration starts serving the hook, and returns what registers it.
func (c *Cluster) configuration(hook Webhook) *registrationv1.MutatingWebhookConfiguration {
	webhook := registrationv1.MutatingWebhook{
		Name:                    hook.Name + ".example.com",
		ClientConfig:            c.hooks.serve(hook),
		SideEffects:             new(registrationv1.SideEffectClassNone),
		AdmissionReviewVersions: []string{"v1"},
		TimeoutSeconds:          new(int32(30)),
		ReinvocationPolicy:      new(cmp.Or(hook.Reinvocation, registrationv1.NeverReinvocationPolicy)),
		Rules:                   []registrationv1.RuleWithOperations{rule(hook.Resources, hook.Operations...)},
	}
	if hook.Namespace != "" {
		webhook.MatchConditions = []registrationv1.MatchCondition{scope(hook.Namespace)}
	}
	return &registrationv1.MutatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: hook.Name},
		Webhooks:   []registrationv1.MutatingWebhook{webhook},
	}
}
