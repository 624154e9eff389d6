package installation

import (
	"context"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/internal/controllers"
)

// Policy is a MutatingAdmissionPolicy, of whichever API version the cluster serves.
type Policy struct {
	Name  string
	Rules []registrationv1.RuleWithOperations
}

// ReinvokedPolicies returns those that may be applied twice. It returns none if they are not served or may not be listed.
func ReinvokedPolicies(ctx context.Context, client *cluster.Client) []Policy {
	kind, err := client.KindNamed("mutatingadmissionpolicies." + controllers.AdmissionGroup)
	if err != nil {
		return nil
	}
	list, err := client.Objects(kind, "").List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil
	}
	var policies []Policy
	for _, item := range list.Items {
		var p struct {
			Spec struct {
				ReinvocationPolicy registrationv1.ReinvocationPolicyType `json:"reinvocationPolicy"`
				MatchConstraints   struct {
					ResourceRules []registrationv1.RuleWithOperations `json:"resourceRules"`
				} `json:"matchConstraints"`
			} `json:"spec"`
		}
		if runtime.DefaultUnstructuredConverter.FromUnstructured(item.Object, &p) == nil && p.Spec.ReinvocationPolicy == registrationv1.IfNeededReinvocationPolicy {
			policies = append(policies, Policy{item.GetName(), p.Spec.MatchConstraints.ResourceRules})
		}
	}
	return policies
}
