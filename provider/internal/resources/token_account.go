package resources

import (
	"fmt"
	"regexp"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/provider/internal/typed"
	"github.com/hooktrail/hooktrail/provider/internal/wire"
)

// tokenNeverCame matches the provider's errors for a Secret that vanished or stayed empty.
var tokenNeverCame = regexp.MustCompile(`secrets "[^"]*" not found|to create service account token|context deadline exceeded`)

// explainMissingAccount names the cause when the token controller deletes a new
// Secret because its ServiceAccount is missing.
func (c *call) explainMissingAccount(planned, result cty.Value) {
	const accountType = "kubernetes_service_account_v1"
	account := typed.Text(typed.Entries(typed.Metadata(planned, "annotations"))["kubernetes.io/service-account.name"])
	if typed.Text(planned.GetAttr("type")) != "kubernetes.io/service-account-token" || account == "" {
		return
	}
	// An error without a state means that the Secret was refused, which is another fault.
	failure := c.errors()
	if failure != "" && (result.IsNull() || !tokenNeverCame.MatchString(failure)) {
		return
	}
	namespace := typed.Text(typed.Metadata(planned, "namespace"))
	resource := c.resourceType(c.provider, accountType)
	if resource == nil {
		return
	}
	asking := typed.With(typed.Null(resource.schema.Type), "id", cty.StringVal(namespace+"/"+account))
	if found, err := c.refresh(accountType, resource.schema, asking, nil); err != nil || !found.IsNull() {
		return
	}
	severity := wire.Error
	if failure == "" && !result.IsNull() {
		severity = wire.Warning // The provider was told not to wait, and the Secret is still there.
	}
	c.report(severity, fmt.Sprintf("ServiceAccount %q does not exist", account), fmt.Sprintf(
		"Kubernetes deletes a token Secret whose ServiceAccount is missing from its namespace, %q. Create the account first: "+
			"set the annotation kubernetes.io/service-account.name from %s.NAME.metadata[0].name, or add depends_on. "+
			"The account must then not refer to this Secret's resource in a secret block, or the two form a cycle.",
		namespace, accountType))
}
