package settings

import (
	"crypto/rand"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// Redirect returns the block with another way to connect in place of the user's. The settings must have resolved.
func (s Settings) Redirect(host, token, certificateAuthority string) cty.Value {
	values := s.Block.AsValueMap()
	for name, value := range values {
		if name == "exec" {
			values[name] = cty.ListValEmpty(value.Type().ElementType())
		} else if slices.Contains(connecting, name) {
			values[name] = cty.NullVal(value.Type())
		}
	}
	values["host"], values["token"] = cty.StringVal(host), cty.StringVal(token)
	values["cluster_ca_certificate"] = cty.StringVal(certificateAuthority)
	return cty.ObjectVal(values)
}

// RedirectTyped is like [Settings.Redirect], for a provider that is configured already and not isolated.
// Empty values shut out its variables. Two kubeconfigs that do not exist are skipped by the
// typed half, while the manifest half complains of them and keeps the configuration that it has.
func (s Settings) RedirectTyped(host, token, certificateAuthority string) cty.Value {
	values := s.Redirect(host, token, certificateAuthority).AsValueMap()
	for name, value := range values {
		switch {
		case name == "config_paths":
			values[name] = cty.ListVal([]cty.Value{cty.StringVal(rand.Text()), cty.StringVal(rand.Text())})
		case name == "insecure":
			values[name] = cty.False
		case value.IsNull() && slices.Contains(connecting, name):
			values[name] = cty.StringVal("")
		}
	}
	return cty.ObjectVal(values)
}

// Isolate returns an environment without the variables that could lead a redirected provider elsewhere.
func Isolate(environment []string) []string {
	return slices.DeleteFunc(slices.Clone(environment), func(variable string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(variable), "=")
		return strings.HasPrefix(name, "KUBE") || name == "HTTP_PROXY" || name == "HTTPS_PROXY"
	})
}
