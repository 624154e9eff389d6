package lab

import (
	"fmt"

	registrationv1 "k8s.io/api/admissionregistration/v1"
)

// rule matches resources in any API group. The operations default to CREATE and UPDATE.
func rule(resources []string, operations ...registrationv1.OperationType) registrationv1.RuleWithOperations {
	if len(operations) == 0 {
		operations = []registrationv1.OperationType{registrationv1.Create, registrationv1.Update}
	}
	return registrationv1.RuleWithOperations{
		Operations: operations,
		Rule:       registrationv1.Rule{APIGroups: []string{"*"}, APIVersions: []string{"*"}, Resources: resources},
	}
}

// scope matches objects in a namespace or with its name, and the copies of those in dry runs.
// A namespace selector would match every cluster-scoped object.
func scope(namespace string) registrationv1.MatchCondition {
	return registrationv1.MatchCondition{
		Name: "scope",
		Expression: fmt.Sprintf(
			"has(request.name) && request.name.matches('^%[1]s(-[a-z0-9]{8})?$') || has(request.namespace) && request.namespace == %[1]q", namespace),
	}
}
