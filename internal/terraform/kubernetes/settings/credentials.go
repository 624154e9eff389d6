package settings

import (
	"crypto/rand"
	"errors"
	"path/filepath"

	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc" // The only auth-provider that still works in the provider.
	"k8s.io/client-go/rest"
)

// adaptExec has a credential plugin run as it would under the provider.
func adaptExec(config *rest.Config) error {
	plugin := config.ExecProvider.DeepCopy()
	config.ExecProvider = plugin
	// The input is Terraform's. The message is unique, because client-go caches credentials by
	// the plugin's settings, while each provider process starts with fresh ones.
	plugin.StdinUnavailable, plugin.StdinUnavailableMessage = true, "provider "+rand.Text()+" has no terminal"
	// Our client-go would clean ./login to login, and look for that on PATH.
	if filepath.Base(plugin.Command) == plugin.Command {
		return nil
	}
	var err error
	if plugin.Command, err = filepath.Abs(plugin.Command); err != nil {
		return errors.New("the provider's working directory cannot be found")
	}
	return nil
}

// adaptAuthProvider gives the configuration tokens of its own. client-go caches them by
// cluster, issuer and client, which would turn two users of one cluster into one.
func adaptAuthProvider(config *rest.Config) error {
	provider, err := rest.GetAuthProvider(rand.Text(), config.AuthProvider, config.AuthConfigPersister)
	if err != nil {
		return errors.New("the kubeconfig's auth-provider cannot be used")
	}
	config.AuthProvider, config.AuthConfigPersister = nil, nil
	config.Wrap(provider.WrapTransport)
	return nil
}
