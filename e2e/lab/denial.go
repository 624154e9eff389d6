package lab

import (
	"context"
	"errors"
	"fmt"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Deny has a ValidatingAdmissionPolicy refuse each creation and update that meets a CEL condition, for objects in a
// namespace or with its name. It replaces the namespace's earlier condition, and "" refuses nothing. It returns once
// the API server acts accordingly.
func (c *Cluster) Deny(ctx context.Context, namespace, condition string) error {
	if err := c.deleteDenial(ctx, namespace); err != nil {
		return err
	}
	if condition != "" {
		if err := c.createDenial(ctx, namespace, "*", condition); err != nil {
			return fmt.Errorf("denying writes in %s: %w", namespace, err)
		}
	}
	barrier := barrierName()
	if err := c.createDenial(ctx, barrier, barrierResource, "true"); err != nil {
		return err
	}
	return errors.Join(c.awaitBarrier(ctx, barrier), c.deleteDenial(ctx, barrier))
}

func (c *Cluster) createDenial(ctx context.Context, namespace, resource, condition string) error {
	client, meta := c.Deployer.Clientset.AdmissionregistrationV1(), metav1.ObjectMeta{Name: namespace}
	_, err := client.ValidatingAdmissionPolicies().Create(ctx, &registrationv1.ValidatingAdmissionPolicy{
		ObjectMeta: meta,
		Spec: registrationv1.ValidatingAdmissionPolicySpec{
			MatchConstraints: &registrationv1.MatchResources{
				ResourceRules: []registrationv1.NamedRuleWithOperations{{RuleWithOperations: rule([]string{resource})}},
			},
			MatchConditions: []registrationv1.MatchCondition{scope(namespace)},
			Validations:     []registrationv1.Validation{{Expression: "!(" + condition + ")", Message: "refused by the cluster's policy"}},
		},
	}, metav1.CreateOptions{})
	if err != nil {
		return err
	}
	_, err = client.ValidatingAdmissionPolicyBindings().Create(ctx, &registrationv1.ValidatingAdmissionPolicyBinding{
		ObjectMeta: meta,
		Spec: registrationv1.ValidatingAdmissionPolicyBindingSpec{
			PolicyName: namespace, ValidationActions: []registrationv1.ValidationAction{registrationv1.Deny},
		},
	}, metav1.CreateOptions{})
	return err
}

func (c *Cluster) deleteDenial(ctx context.Context, namespace string) error {
	client := c.Deployer.Clientset.AdmissionregistrationV1()
	err := client.ValidatingAdmissionPolicyBindings().Delete(ctx, namespace, metav1.DeleteOptions{})
	if apierrors.IsNotFound(err) {
		return nil
	}
	return errors.Join(err, client.ValidatingAdmissionPolicies().Delete(ctx, namespace, metav1.DeleteOptions{}))
}
