package settings

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// load has client-go merge a source. With nothing set, that falls back on a pod's service account.
func (s Settings) load(src source) (*rest.Config, error) {
	rules := &clientcmd.ClientConfigLoadingRules{Precedence: src.kubeconfigs}
	merged, err := rules.Load()
	if err != nil {
		return nil, errInvalid
	}
	if src, err = s.asOlderClient(src, merged); err != nil {
		return nil, err
	}
	config, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &src.overrides).ClientConfig()
	switch {
	case clientcmd.IsEmptyConfig(err):
		return nil, errors.New("the provider's settings name no cluster")
	case err != nil:
		return nil, errInvalid
	case config.ExecProvider != nil:
		err = adaptExec(config)
	case config.AuthProvider != nil:
		err = adaptAuthProvider(config)
	}
	return config, err
}

// existing returns the paths as the provider would open them, or an error if one leads nowhere.
func existing(paths []string) ([]string, error) {
	paths, err := expanded(paths)
	for _, path := range paths {
		if _, err := os.Stat(path); err != nil {
			return nil, errors.New("a kubeconfig in the provider's settings does not exist")
		}
	}
	return paths, err
}

// expanded replaces the ~ at the start of each path.
func expanded(paths []string) ([]string, error) {
	paths = append([]string(nil), paths...)
	for i, path := range paths {
		if below, inHome := strings.CutPrefix(path, "~"); inHome {
			home, err := homeDir()
			if err != nil || below != "" && below[0] != '/' && below[0] != '\\' {
				return nil, errors.New("the ~ in a kubeconfig's path cannot be expanded")
			}
			paths[i] = filepath.Join(home, below)
		}
	}
	return paths, nil
}

// homeDir prefers HOME on Windows too, as the provider does.
func homeDir() (string, error) {
	if home := os.Getenv("HOME"); home != "" {
		return home, nil
	}
	return os.UserHomeDir()
}

// WatchKubeconfigs returns a test of whether a kubeconfig in the settings has changed since this call.
func (s Settings) WatchKubeconfigs() (haveChanged func() bool) {
	if s.understood() != nil {
		return func() bool { return false }
	}
	// Settings that have an error get no API proxy, and so nobody asks about them.
	typed, _ := s.typedSource()
	manifest, _ := s.manifestSource()
	return watch(slices.Concat(typed.kubeconfigs, manifest.kubeconfigs))
}

func watch(kubeconfigs []string) (haveChanged func() bool) {
	read := func() (contents []string) {
		for _, path := range kubeconfigs {
			content, _ := os.ReadFile(path) // A file that is gone differs from what it was.
			contents = append(contents, string(content))
		}
		return contents
	}
	before := read()
	return func() bool { return !slices.Equal(before, read()) }
}
