package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	admissionv1 "k8s.io/api/admission/v1"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/rand"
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
//
// The API server learns of them through one ordered watch. So when it calls a webhook registered now, it knows all
// the earlier ones. That webhook sorts first and denies a dry run, which keeps the probe away from the others.
func (c *Cluster) SyncWebhooks(ctx context.Context) error {
	name := "0-0-barrier-" + rand.String(10)
	barrier := c.configuration(Webhook{
		Name: name, Namespace: name, Resources: []string{"podtemplates"},
		Edit: func(*unstructured.Unstructured, *admissionv1.AdmissionRequest) error {
			return errors.New("reached " + name)
		},
	})
	if _, err := c.configurations().Create(ctx, barrier, metav1.CreateOptions{}); err != nil {
		return err
	}
	probe := &corev1.PodTemplate{ObjectMeta: metav1.ObjectMeta{Name: name}}
	err := WaitFor(ctx, "the API server to load its webhooks", func(ctx context.Context) error {
		_, err := c.Deployer.Clientset.CoreV1().PodTemplates("default").
			Create(ctx, probe, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
		if err != nil && strings.Contains(err.Error(), "reached "+name) {
			return nil
		}
		return errors.Join(errors.New("the probe met no barrier"), err)
	})
	return errors.Join(err, c.configurations().Delete(ctx, name, metav1.DeleteOptions{}))
}

func (c *Cluster) configurations() registrationclient.MutatingWebhookConfigurationInterface {
	return c.Deployer.Clientset.AdmissionregistrationV1().MutatingWebhookConfigurations()
}

// configuration starts serving the hook, and returns what registers it.
func (c *Cluster) configuration(hook Webhook) *registrationv1.MutatingWebhookConfiguration {
	if len(hook.Operations) == 0 {
		hook.Operations = []registrationv1.OperationType{registrationv1.Create, registrationv1.Update}
	}
	webhook := registrationv1.MutatingWebhook{
		Name:                    hook.Name + ".example.com",
		ClientConfig:            c.hooks.serve(hook),
		SideEffects:             new(registrationv1.SideEffectClassNone),
		AdmissionReviewVersions: []string{"v1"},
		TimeoutSeconds:          new(int32(30)),
		ReinvocationPolicy:      new(cmp.Or(hook.Reinvocation, registrationv1.NeverReinvocationPolicy)),
		Rules: []registrationv1.RuleWithOperations{{
			Operations: hook.Operations,
			Rule:       registrationv1.Rule{APIGroups: []string{"*"}, APIVersions: []string{"*"}, Resources: hook.Resources},
		}},
	}
	if hook.Namespace != "" {
		webhook.MatchConditions = []registrationv1.MatchCondition{{
			Name: "scope",
			Expression: fmt.Sprintf("has(request.name) && request.name == %[1]q || has(request.namespace) && request.namespace == %[1]q",
				hook.Namespace),
		}}
	}
	return &registrationv1.MutatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: hook.Name},
		Webhooks:   []registrationv1.MutatingWebhook{webhook},
	}
}
