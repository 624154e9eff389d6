package kubernetes

import (
	"fmt"
	"regexp"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/typed"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
)

const accountType = "kubernetes_service_account_v1"

// The provider's errors for a token Secret that vanished, or that stayed empty.
var (
	secretVanished = regexp.MustCompile(`secrets "[^"]*" not found`)
	tokenNeverCame = regexp.MustCompile(`to create service account token|context deadline exceeded`)
)

// tokenSecret is a new Secret that the token controller deletes unless its ServiceAccount exists.
type tokenSecret struct {
	namespace, account string
	// wasMissing is from before the creation, since the same apply may make the account a moment later.
	wasMissing bool
}

// watchToken returns nil unless the planned resource is such a Secret.
func (h typedHandler) watchToken(c *call, planned cty.Value) *tokenSecret {
	if !c.filter.options.RepairTokenAccount || h.Kind.Kind != "Secret" || typed.Text(planned.GetAttr("type")) != "kubernetes.io/service-account-token" {
		return nil
	}
	s := &tokenSecret{
		namespace: typed.Text(typed.Metadata(planned, "namespace")),
		account:   typed.Text(typed.Entries(typed.Metadata(planned, "annotations"))["kubernetes.io/service-account.name"]),
	}
	if s.account == "" {
		return nil
	}
	s.wasMissing = s.accountIsMissing(c)
	return s
}

// accountIsMissing is false if the account cannot be read.
func (s *tokenSecret) accountIsMissing(c *call) bool {
	resource := c.filter.resourceType(c.provider, accountType)
	if resource == nil {
		return false
	}
	asking := typed.With(typed.Null(resource.schema.Type), "id", cty.StringVal(s.namespace+"/"+s.account))
	request, err := wire.Message{}.Append(wire.TypeName, []byte(accountType)).WithValue(wire.ReadCurrentState, asking, resource.schema.Type)
	if err != nil {
		return false
	}
	found, err := c.ask(wire.Read, resource.schema, request)
	return err == nil && found.IsNull()
}

// explain names the missing account if that is why the creation had this result.
func (s *tokenSecret) explain(c *call) error {
	result, err := c.state()
	if err != nil {
		return err
	}
	failure, severity := c.errors(), wire.Error
	vanished := secretVanished.MatchString(failure) || failure == "" && result.IsNull()
	switch {
	case vanished && s.wasMissing:
	case !vanished && failure != "" && (result.IsNull() || !tokenNeverCame.MatchString(failure)), !s.accountIsMissing(c):
		return nil
	case !vanished && failure == "":
		severity = wire.Warning // The provider was told not to wait, and the Secret is still there.
	}
	c.report(severity, fmt.Sprintf("ServiceAccount %q does not exist", s.account), fmt.Sprintf(
		"Kubernetes deletes a token Secret whose ServiceAccount is missing from its namespace, %q. Create the account first: "+
			"set the annotation kubernetes.io/service-account.name from %s.NAME.metadata[0].name, or add depends_on. "+
			"The account must then not refer to this Secret's resource in a secret block, or the two form a cycle.",
		s.namespace, accountType))
	return nil
}
