package helm

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/assert"
)

func TestAProviderIsFollowedToTheClusterThatItsKubeconfigNamesNow(t *testing.T) {
	kubeconfig := filepath.Join(t.TempDir(), "config")
	t.Setenv("KUBE_CONFIG_PATHS", kubeconfig)
	t.Setenv("HELM_DRIVER", "")
	var all clusters
	reach := func(server string) *cluster {
		text := "{current-context: c, contexts: [{name: c, context: {cluster: c}}], clusters: [{name: c, cluster: {server: '" + server + "'}}]}"
		assert.NoError(t, os.WriteFile(kubeconfig, []byte(text), 0o600))
		c, err := all.of(cty.EmptyObjectVal)
		assert.NoError(t, err)
		return c
	}
	first := reach("https://127.0.0.1:1")
	assert.Equal(t, "the same connection", reach("https://127.0.0.1:1") == first, true)
	assert.Equal(t, "the same cluster", reach("https://127.0.0.1:2").Cluster() == first.Cluster(), false)
}

func TestOtherStorageDriversAreNotFollowed(t *testing.T) {
	t.Setenv("HELM_DRIVER", "secret")
	for _, driver := range []string{"memory", "sql"} {
		_, err := new(clusters).of(cty.ObjectVal(map[string]cty.Value{"helm_driver": cty.StringVal(driver)}))
		if err == nil {
			t.Fatalf("%s is followed", driver)
		}
		assert.Contains(t, "the cause", err.Error(), "storage driver")
	}
}
