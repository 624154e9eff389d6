package terraform_test

import (
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
)

// mirrorWith returns a mirror that has just the Kubernetes provider, under an address and a version.
func mirrorWith(t *testing.T, address, version string) string {
	t.Helper()
	stock, err := lab.Provider3.Mirror()
	assert.NoError(t, err)
	mirror, platform := t.TempDir(), runtime.GOOS+"_"+runtime.GOARCH
	assert.NoError(t, os.MkdirAll(filepath.Join(mirror, address, version), 0o700))
	assert.NoError(t, os.Symlink(filepath.Join(stock, "registry.terraform.io/hashicorp/kubernetes/3.1.0", platform), filepath.Join(mirror, address, version, platform)))
	return mirror
}

func TestOneNetworkMirrorServesManyRoots(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	published := filepath.Join(folder, "site")
	lab.Expect(t, succeeds)(cluster.Hooktrail(t.Context(), cluster.Deployer,
		"provider", "mirror", "--format=network", "--from", mirrorWith(t, "registry.terraform.io/hashicorp/kubernetes", "3.1.0"), published))
	server := httptest.NewTLSServer(http.FileServer(http.Dir(published)))
	defer server.Close()
	authority, settings := filepath.Join(folder, "ca.pem"), filepath.Join(folder, "terraformrc")
	assert.NoError(t, os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
	assert.NoError(t, os.WriteFile(settings, fmt.Appendf(nil, "provider_installation {\n network_mirror { url = %q }\n}", server.URL+"/"), 0o600))

	env := []string{"SSL_CERT_FILE=" + authority, "TF_CLI_CONFIG_FILE=" + settings}
	first := newSiteIn(t, cluster, lab.WorkspaceOptions{Config: configMap, Env: env})
	second := *first
	var err error
	second.Workspace, err = cluster.NewWorkspace(t.Context(), lab.WorkspaceOptions{Config: variables + widget, Env: first.Env})
	assert.NoError(t, err)
	stockLock := first.read(".terraform.lock.hcl")
	shows(t, first.expect(first.Hooktrail, fails, "provider", "verify").Stdout, "allows the stock provider")

	first.expect(first.Hooktrail, succeeds, "provider", "lock", "--mirror", published, first.Dir, second.Dir)
	for _, s := range []*site{first, &second} {
		s.expect(s.Plain, succeeds, "init")
		s.expect(s.Plain, succeeds, "apply", "-auto-approve")
		s.expect(s.Plain, succeeds, "plan", "-detailed-exitcode")
	}
	first.live("configmap/app", ".metadata.labels.injected", "fromHook")
	first.expect(first.Hooktrail, succeeds, "provider", "verify", first.Dir, second.Dir)

	shared := first.As(cluster.Deployer, "TF_PLUGIN_CACHE_DIR="+t.TempDir())
	shows(t, first.expect(shared.Plain, succeeds, "plan").Output, "shares a plugin cache")
	first.expect(shared.Hooktrail, fails, "provider", "verify")

	stock, err := lab.Provider3.Mirror()
	assert.NoError(t, err)
	second.expect(second.Plain, succeeds, "providers", "lock", "-fs-mirror="+stock)
	shows(t, second.expect(second.Hooktrail, fails, "provider", "verify").Stdout, "allows the stock provider")

	first.expect(first.Hooktrail, succeeds, "provider", "lock", "--undo", first.Dir, second.Dir)
	assert.Equal(t, "the lock file", first.read(".terraform.lock.hcl"), stockLock)
}

func TestACopyUnderAnotherAddressIsFilteredAndWrapped(t *testing.T) {
	const address = "registry.example.com/acme/kubernetes"
	s := newSite(t, lab.WorkspaceOptions{
		Config: "terraform {\n required_providers {\n kubernetes = { source = \"" + address + "\" }\n }\n}\n" + configMap, SkipInit: true,
	})
	// The copy has its own numbers, which say nothing about its protocol.
	s.expect(s.Plain, succeeds, "init", "-plugin-dir="+mirrorWith(t, address, "1.0.0"))
	s.apply()
	shows(t, s.plan(succeeds).Stderr, "hid 1 injected field")
	s.expect(s.Plain, hasChanges, "plan", "-detailed-exitcode")
	s.expect(s.Hooktrail, succeeds, "provider", "install")
	s.expect(s.Plain, succeeds, "plan", "-detailed-exitcode")
}
