package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	registrationv1beta1 "k8s.io/api/admissionregistration/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Policy is a MutatingAdmissionPolicy on CREATE and UPDATE. It needs [Options.MutatingAdmissionPolicy].
type Policy struct {
	Name string
	// Namespace limits the policy to objects in that namespace and to objects with that name.
	Namespace string
	// Resources are plural names in any API group.
	Resources []string
	// Patch is a CEL expression that gives a list of JSONPatch.
	Patch string
	// Reinvocation defaults to Never.
	Reinvocation registrationv1.ReinvocationPolicyType
}

// AddPolicy binds a policy, and returns once the API server applies it.
func (c *Cluster) AddPolicy(ctx context.Context, policy Policy) error {
	if err := c.createPolicy(ctx, policy); err != nil {
		return fmt.Errorf("adding the policy %s: %w", policy.Name, err)
	}
	return c.syncPolicies(ctx)
}

// RemovePolicy deletes a policy, and returns once the API server no longer applies it.
func (c *Cluster) RemovePolicy(ctx context.Context, name string) error {
	if err := c.deletePolicy(ctx, name); err != nil {
		return err
	}
	return c.syncPolicies(ctx)
}

func (c *Cluster) syncPolicies(ctx context.Context) error {
	name := barrierName()
	failing := Policy{Name: name, Namespace: name, Resources: []string{barrierResource}, Patch: "[JSONPatch{op: 'remove', path: '/absent'}]"}
	if err := c.createPolicy(ctx, failing); err != nil {
		return err
	}
	return errors.Join(c.awaitBarrier(ctx, name), c.deletePolicy(ctx, name))
}

func (c *Cluster) createPolicy(ctx context.Context, policy Policy) error {
	client, meta := c.Deployer.Clientset.AdmissionregistrationV1beta1(), metav1.ObjectMeta{Name: policy.Name}
	_, err := client.MutatingAdmissionPolicies().Create(ctx, &registrationv1beta1.MutatingAdmissionPolicy{
		ObjectMeta: meta,
		Spec: registrationv1beta1.MutatingAdmissionPolicySpec{
			ReinvocationPolicy: cmp.Or(policy.Reinvocation, registrationv1.NeverReinvocationPolicy),
			MatchConstraints: &registrationv1beta1.MatchResources{
				ResourceRules: []registrationv1beta1.NamedRuleWithOperations{{RuleWithOperations: rule(policy.Resources)}},
			},
			MatchConditions: []registrationv1beta1.MatchCondition{registrationv1beta1.MatchCondition(scope(policy.Namespace))},
			Mutations: []registrationv1beta1.Mutation{{
				PatchType: registrationv1beta1.PatchTypeJSONPatch,
				JSONPatch: &registrationv1beta1.JSONPatch{Expression: policy.Patch},
			}},
		},
	}, metav1.CreateOptions{})
	if err != nil {
		return err
	}
	_, err = client.MutatingAdmissionPolicyBindings().Create(ctx, &registrationv1beta1.MutatingAdmissionPolicyBinding{
		ObjectMeta: meta,
		Spec:       registrationv1beta1.MutatingAdmissionPolicyBindingSpec{PolicyName: policy.Name},
	}, metav1.CreateOptions{})
	return err
}

func (c *Cluster) deletePolicy(ctx context.Context, name string) error {
	client := c.Deployer.Clientset.AdmissionregistrationV1beta1()
	return errors.Join(
		client.MutatingAdmissionPolicyBindings().Delete(ctx, name, metav1.DeleteOptions{}),
		client.MutatingAdmissionPolicies().Delete(ctx, name, metav1.DeleteOptions{}))
}
