package settings

import (
	"crypto/rand"
	"errors"
	"os/exec"
	"path/filepath"

	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc" // The only auth-provider that still works in the provider.
	"k8s.io/client-go/rest"
)

// adaptExec has a credential plugin run as it would under the provider.
func (s Settings) adaptExec(config *rest.Config) error {
	plugin := config.ExecProvider.DeepCopy()
	config.ExecProvider = plugin
	// The input is Terraform's. The message is unique, because client-go caches credentials by
	// the plugin's settings, while each provider process starts with fresh ones.
	plugin.StdinUnavailable, plugin.StdinUnavailableMessage = true, "provider "+rand.Text()+" has no terminal"
	dir, err := filepath.Abs(s.Dir)
	if err != nil {
		return errors.New("the provider's working directory cannot be found")
	}
	if s.inOwnDir() {
		// Our client-go would clean ./login to login, and look for that on PATH.
		if command := plugin.Command; filepath.Base(command) != command && !filepath.IsAbs(command) {
			plugin.Command = filepath.Join(dir, command)
		}
		return nil
	}
	// client-go runs a plugin in this process's working directory, and has no option for another.
	shell, err := exec.LookPath("/bin/sh")
	if err != nil {
		return errors.New("an exec plugin under -chdir needs /bin/sh")
	}
	plugin.Command, plugin.Args = shell, append([]string{"-c", `cd -P "$0" && exec "$@"`, dir, plugin.Command}, plugin.Args...)
	return nil
}

// adaptAuthProvider gives the configuration tokens of its own. client-go caches them by
// cluster, issuer and client, which would turn two users of one cluster into one.
func (s Settings) adaptAuthProvider(config *rest.Config) error {
	const authority = "idp-certificate-authority"
	if path := config.AuthProvider.Config[authority]; path != "" && s.inDir(path) != path {
		// Rewritten, it would be saved to the kubeconfig with the next token.
		return errors.New("the kubeconfig's " + authority + " is a relative path, under -chdir")
	}
	provider, err := rest.GetAuthProvider(rand.Text(), config.AuthProvider, config.AuthConfigPersister)
	if err != nil {
		return errors.New("the kubeconfig's auth-provider cannot be used")
	}
	config.AuthProvider, config.AuthConfigPersister = nil, nil
	config.Wrap(provider.WrapTransport)
	return nil
}
