package settings_test

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/settings"
)

type block = map[string]cty.Value

var text = cty.StringVal

func list(first, second string) cty.Value { return cty.ListVal([]cty.Value{text(first), text(second)}) }

// given puts a block in a folder with kubeconfigs, and leaves only the named KUBE variables set.
func given(t *testing.T, values block, variables string) settings.Settings {
	t.Helper()
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "KUBE") {
			t.Setenv(name, "")
		}
	}
	for variable := range strings.FieldsSeq(variables) {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	dir := t.TempDir()
	for name, user := range map[string]string{"a": "token: a", "b": "token: b", "files": "client-certificate: a, client-key: a"} {
		config := fmt.Sprintf(`{current-context: c, contexts: [{name: c, context: {cluster: c, user: u}}],
  clusters: [{name: c, cluster: {server: "https://%s"}}], users: [{name: u, user: {%s}}, {name: other, user: {token: other}}]}`, name, user)
		if err := os.WriteFile(filepath.Join(dir, name), []byte("---\n"+config), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	all := block{"host": cty.NullVal(cty.String), "token": cty.NullVal(cty.String), "cluster_ca_certificate": cty.NullVal(cty.String)}
	maps.Copy(all, values)
	t.Chdir(dir)
	return settings.Settings{Block: cty.ObjectVal(all), Version: "v3.1.0"}
}

const pemOf = "-----BEGIN %[1]s-----\nc2VjcmV0\n-----END %[1]s-----\n"

func TestEachHalfIsFollowed(t *testing.T) {
	both := "a" + string(filepath.ListSeparator) + "b"
	for name, c := range map[string]struct {
		block     block
		variables string
		version   string
		// typed and manifest are a host and a credential. No manifest means one shared configuration.
		typed, manifest string
	}{
		"the block wins":             {block: block{"config_path": text("a")}, variables: "KUBE_CONFIG_PATH=b", typed: "https://a a"},
		"the variable wins in 2":     {block: block{"config_path": text("a")}, variables: "KUBE_CONFIG_PATH=b", version: "v2.38.0", typed: "https://a a", manifest: "https://b b"},
		"an empty value counts":      {block: block{"config_path": text("a"), "token": text("")}, variables: "KUBE_TOKEN=t", typed: "https://a a"},
		"a path beats a list":        {block: block{"config_path": text("b")}, variables: "KUBE_CONFIG_PATHS=" + both, typed: "https://b b"},
		"the first file wins":        {variables: "KUBE_CONFIG_PATHS=" + both, version: "v2.38.0", typed: "https://a a"},
		"a user in the block":        {block: block{"config_path": text("a"), "config_context_auth_info": text("other")}, typed: "https://a other", manifest: "https://a a"},
		"a user in a variable":       {variables: "KUBE_CONFIG_PATH=a KUBE_CTX_AUTH_INFO=other", typed: "https://a other"},
		"two names for a username":   {variables: "KUBE_HOST=https://h KUBE_USER=one KUBE_USERNAME=two", typed: "https://h one", manifest: "https://h two"},
		"the default scheme":         {variables: "KUBE_HOST=h:1 KUBE_INSECURE=1 KUBE_TOKEN=t", typed: "http://h:1 ", manifest: "https://h:1 t"},
		"the default scheme in 2.30": {variables: "KUBE_HOST=h:1 KUBE_INSECURE=1 KUBE_TOKEN=t", version: "v2.30.0", typed: "https://h:1 t"},
		"an unknown setting":         {block: block{"config_path": text("a"), "token": cty.UnknownVal(cty.String)}, variables: "KUBE_TOKEN=t", typed: "https://a a", manifest: "https://a t"},
		"an unknown list of labels":  {block: block{"config_path": text("a"), "ignore_labels": cty.UnknownVal(cty.List(cty.String))}, typed: "https://a a"},
	} {
		t.Run(name, func(t *testing.T) {
			s := given(t, c.block, c.variables)
			s.Version = cmp.Or(c.version, s.Version)
			configs, err := s.Resolve()
			if err != nil {
				t.Fatal(err)
			}
			typed, manifest := configs[settings.Typed], configs[settings.Manifest]
			got := [2]string{typed.Host + " " + typed.BearerToken + typed.Username}
			if manifest != typed {
				got[1] = manifest.Host + " " + manifest.BearerToken + manifest.Username
			}
			if want := [2]string{c.typed, c.manifest}; got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestSettingsInDoubtDoNotResolve(t *testing.T) {
	for reason, values := range map[string]block{
		"not known until apply":   {"host": cty.UnknownVal(cty.String)},
		"settings are not known":  {"config_path": text("a"), "config_paths": cty.UnknownVal(cty.List(cty.String))},
		"setting impersonate":     {"config_path": text("a"), "impersonate": text("secret")},
		"name no cluster":         {},
		"does not exist":          {"config_paths": list("a", "secret")},
		"cannot be expanded":      {"config_path": text("~secret/config")},
		"both set":                {"config_path": text("a"), "config_paths": list("a", "b")},
		"not a URL":               {"host": text("secret")},
		"not PEM":                 {"host": text("https://h"), "client_key": text("secret")},
		"not valid":               {"config_path": text("a"), "config_context": text("secret")},
		"settings are not valid":  {"config_path": text("files"), "client_key": text(fmt.Sprintf(pemOf, "PRIVATE KEY"))},
		"different fields to one": {"config_paths": list("a", "files")},
	} {
		t.Run(reason, func(t *testing.T) {
			s := given(t, values, "")
			s.Version = "v2.38.0"
			if _, err := s.Resolve(); err == nil || !strings.Contains(err.Error(), reason) || strings.Contains(err.Error(), "secret") {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestRedirectKeepsOnlyWhatIsUnrelated(t *testing.T) {
	got := given(t, block{"config_path": text("a"), "ignore_labels": list("x", "y")}, "").Redirect("h", "t", "c")
	want := cty.ObjectVal(block{
		"host": text("h"), "token": text("t"), "cluster_ca_certificate": text("c"), "config_path": cty.NullVal(cty.String), "ignore_labels": list("x", "y"),
	})
	if !got.RawEquals(want) {
		t.Errorf("got %#v", got)
	}
	left := settings.Isolate([]string{"KUBE_HOST=h", "KUBECONFIG=c", "KUBERNETES_SERVICE_HOST=h", "https_proxy=p", "TF_LOG=KUBE"})
	if !slices.Equal(left, []string{"TF_LOG=KUBE"}) {
		t.Errorf("got %q", left)
	}
}

func TestARewrittenKubeconfigIsNoticed(t *testing.T) {
	haveChanged := given(t, block{"config_path": text("a")}, "").WatchKubeconfigs()
	if err := os.Remove("b"); err != nil || haveChanged() {
		t.Errorf("a file that the settings do not name counts (%v)", err)
	}
	if err := os.Rename("files", "a"); err != nil || !haveChanged() {
		t.Errorf("the change is missed (%v)", err)
	}
}
