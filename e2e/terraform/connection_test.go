//go:build unix

package terraform_test

import (
	"context"
	"fmt"
	"maps"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
)

// TestConnections has two clusters: the package's, where nothing should go unless a case says so, and the target.
func TestConnections(t *testing.T) {
	t.Parallel()
	to := startTarget(t)
	for _, provider := range []lab.Provider{lab.Provider3, lab.Provider2} {
		for name, test := range map[string]func(*testing.T, *target, lab.Provider){
			"block": connectByBlock, "variables": connectByVariables, "halves": connectEachHalf, "running": connectRunningProvider,
		} {
			t.Run(name+string(provider), func(t *testing.T) { test(t, to, provider) })
		}
	}
	if runtime.GOOS == "linux" {
		t.Run("pod3", func(t *testing.T) { connectAsPod(t, to, lab.Provider3) })
		t.Run("pod2", func(t *testing.T) { connectAsPod(t, to, lab.Provider2) })
		t.Run("shell", func(t *testing.T) { connectWithoutAShell(t, to) })
	}
	t.Run("rewritten", func(t *testing.T) { keepTheConfiguredCluster(t, to) })
	t.Run("insecure", func(t *testing.T) { connectWithoutAScheme(t, to) })
}

// connectByBlock gives each way of connecting an alias, and a user of the same name.
func connectByBlock(t *testing.T, to *target, provider lab.Provider) {
	c := to.newComparison(t, provider)
	direct := fmt.Sprintf("host = %q\ncluster_ca_certificate = %q\n", to.host, to.authority)
	token := func(user string) string { return fmt.Sprintf("token = %q\n", c.token(user)) }
	plugin := `api_version = "client.authentication.k8s.io/v1"` + "\n"
	certified, err := to.AddUser(c.user("certificate"), "system:masters")
	assert.NoError(t, err)
	proxy, unreachable := to.startProxy(t)
	behindProxy := fmt.Sprintf("host = %q\ncluster_ca_certificate = %q\ntls_server_name = \"localhost\"\n", unreachable, to.authority)

	c.write("home/config", to.kubeconfig("token: "+c.token("home")))
	c.write("oidc", to.kubeconfig(oidcUser(c.token("oidc"))))
	c.write("other-oidc", to.kubeconfig(oidcUser(c.token("other-oidc"))))
	c.write("folder/config", to.kubeconfig("tokenFile: token"))
	c.write("folder/token", c.token("paths"))
	c.write("plugin-token", c.token("exec"))
	c.writePlugin("login", `$(cat "$FILE$1")`)
	// Version 2 of the provider takes the arguments that the block lacks from here.
	c.write("inheriting", to.kubeconfig("exec: {apiVersion: client.authentication.k8s.io/v1, interactiveMode: Never, command: ./login, args: [-inherited]}"))
	c.write("layered", c.token("layered"))
	c.write("layered-inherited", c.token("inherited"))

	blocks := map[string]string{
		"home":        `config_path = "~/config"`,
		"paths":       fmt.Sprintf("config_paths = [%q, \"folder/config\"]\nconfig_context = \"target\"", cluster.Deployer.Kubeconfig),
		"insecure":    fmt.Sprintf("host = %q\ninsecure = true\n", to.host) + token("insecure"),
		"certificate": direct + fmt.Sprintf("client_certificate = %q\nclient_key = %q", certified.Config.CertData, certified.Config.KeyData),
		"exec":        direct + "exec {\n" + plugin + "command = \"./login\"\nargs = [\"-token\"]\nenv = { FILE = \"plugin\" }\n}",
		"layered":     "config_path = \"inheriting\"\nexec {\n" + plugin + "command = \"./login\"\nenv = { FILE = \"layered\" }\n}",
		"oidc":        `config_path = "oidc"`,
		"other-oidc":  `config_path = "other-oidc"`,
		"proxy":       behindProxy + token("proxy") + fmt.Sprintf("proxy_url = %q", proxy),
	}
	var config strings.Builder
	want := map[string]string{}
	for name, block := range blocks {
		fmt.Fprintf(&config, "provider \"kubernetes\" {\nalias = %q\n%s\n}\n%s", name, block, typedObject(name, "kubernetes."+name))
		want[name] = name
	}
	if provider == lab.Provider2 {
		want["layered"] = "inherited"
	}
	c.Env = append(c.Env, "KUBE_CONFIG_PATH=", "HOME="+filepath.Join(c.Dir, "home"))
	c.chdir = true
	c.compare(config.String(), want)
}

// connectByVariables also has the variables of a pod, which must not count beside a host.
func connectByVariables(t *testing.T, to *target, provider lab.Provider) {
	c := to.newComparison(t, provider)
	proxy, unreachable := to.startProxy(t)
	c.writePlugin("login", c.token("exec"))
	c.Env = append(c.Env, "KUBE_CONFIG_PATH=", "KUBE_HOST="+unreachable, "KUBE_TLS_SERVER_NAME=localhost",
		"KUBE_CLUSTER_CA_CERT_DATA="+to.authority, "KUBE_TOKEN="+c.token("variable"), "HTTPS_PROXY="+proxy, "NO_PROXY=", "no_proxy=",
		"KUBERNETES_SERVICE_HOST=127.0.0.1", "KUBERNETES_SERVICE_PORT="+unreachable[strings.LastIndex(unreachable, ":")+1:])
	c.compare(`
provider "kubernetes" {
  alias = "exec"
  token = ""
  exec {
    api_version = "client.authentication.k8s.io/v1"
    command     = "./login"
  }
}`+typedObject("variable", "kubernetes")+typedObject("exec", "kubernetes.exec"), map[string]string{"variable": "variable", "exec": "exec"})
}

// connectAsPod has no settings. The path of a pod's service account is fixed, so each run gets a mount namespace in which it exists.
func connectAsPod(t *testing.T, to *target, provider lab.Provider) {
	c := to.newComparison(t, provider)
	c.write("run/secrets/kubernetes.io/serviceaccount/token", c.token("typed"))
	c.write("run/secrets/kubernetes.io/serviceaccount/ca.crt", to.authority)
	host, port, err := net.SplitHostPort(strings.TrimPrefix(to.host, "https://"))
	assert.NoError(t, err)
	c.Env = append(c.Env, "KUBE_CONFIG_PATH=", "KUBERNETES_SERVICE_HOST="+host, "KUBERNETES_SERVICE_PORT="+port)
	c.withMount("run", "/var/run")
	c.compare(typedObject("typed", "kubernetes")+manifestObject, map[string]string{"typed": "typed", "manifest": "typed"})
}

// withMount has each run see a file or folder in another's place, in a mount namespace of its own.
func (c *comparison) withMount(source, target string) {
	mounted := func(command ...string) runner {
		return func(ctx context.Context, args ...string) (lab.Result, error) {
			enter := []string{"--map-root-user", "--mount", "sh", "-c", `mount --no-mtab --bind "$0" "$1" && shift && exec "$@"`, source, target}
			return c.Run(ctx, "unshare", slices.Concat(enter, command, args)...)
		}
	}
	binary, err := cluster.Binary()
	assert.NoError(c.t, err)
	c.wrapped, c.plain = mounted(binary, "run", "--", c.Program), mounted(c.Program)
}

// connectWithoutAShell has a credential plugin that reads a relative path, under -chdir.
func connectWithoutAShell(t *testing.T, to *target) {
	c := to.newComparison(t, lab.Provider3)
	c.write("credential", fmt.Sprintf(`{"apiVersion":"client.authentication.k8s.io/v1","kind":"ExecCredential","status":{"token":%q}}`, c.token("exec")))
	c.write("config", to.kubeconfig("exec: {apiVersion: client.authentication.k8s.io/v1, interactiveMode: Never, command: cat, args: [credential]}"))
	c.Env, c.chdir = append(c.Env, "KUBE_CONFIG_PATH=config"), true
	c.withMount(os.DevNull, "/bin/sh")
	c.compare(typedObject("typed", "kubernetes"), map[string]string{"typed": "exec"})
}

func connectWithoutAScheme(t *testing.T, to *target) {
	c := to.newComparison(t, lab.Provider230)
	c.Env = append(c.Env, "KUBE_CONFIG_PATH=", "KUBE_INSECURE=true", "KUBE_TOKEN="+c.token("insecure"),
		"KUBE_HOST=localhost"+to.host[strings.LastIndex(to.host, ":"):])
	c.compare(typedObject("typed", "kubernetes"), map[string]string{"typed": "insecure"})
}

// connectEachHalf has settings that kubernetes_manifest reads differently from the other resources.
func connectEachHalf(t *testing.T, to *target, provider lab.Provider) {
	c := to.newComparison(t, provider)
	c.write("config", to.kubeconfig("token: "+c.token("manifest"))+"- {name: other, user: {token: "+c.token("typed")+"}}\n")
	want := map[string]string{"typed": "typed", "manifest": "manifest"}
	if provider == lab.Provider2 {
		// KUBE_CONFIG_PATH wins, and names the package's cluster.
		assert.NoError(t, cluster.CreateNamespace(t.Context(), c.namespace))
		delete(want, "manifest")
	}
	c.compare(`
provider "kubernetes" {
  config_path              = "config"
  config_context_auth_info = "other"
}`+typedObject("typed", "kubernetes")+manifestObject, want)
}

func connectRunningProvider(t *testing.T, to *target, provider lab.Provider) {
	c := to.newComparison(t, provider)
	c.write("config", to.kubeconfig("token: "+c.token("typed")))
	setting := "KUBE_CONFIG_PATH=" + filepath.Join(c.Dir, "config")
	c.Env = append(c.Env, "TF_REATTACH_PROVIDERS={"+startProvider(t, to.Cluster, c.Dir, setting)+"}")
	// The plain run comes second, so it shows that the provider has not kept the line.
	elsewhere := c.Env
	c.Env = append(slices.Clone(elsewhere), setting)
	c.compare(typedObject("typed", "kubernetes")+manifestObject, map[string]string{"typed": "typed", "manifest": "typed"})

	// Now hooktrail's variables name the package's cluster, and the provider's still name the target.
	c.Env = elsewhere
	c.write("main.tf", connectionVariables+typedObject("typed", "kubernetes"))
	if got, want := c.apply(c.Wrapped, "astray"), (map[string]string{"typed": "typed"}); !maps.Equal(got, want) {
		t.Errorf("the target saw %v, want %v", got, want)
	}
}

// keepTheConfiguredCluster swaps the kubeconfig for another cluster's once the provider is configured.
func keepTheConfiguredCluster(t *testing.T, to *target) {
	c := to.newComparison(t, lab.Provider3)
	c.write("main.tf", connectionVariables+fmt.Sprintf(`
provider "kubernetes" { config_path = "config" }
resource "terraform_data" "start" {}
data "kubernetes_namespace_v1" "configured" {
  depends_on = [terraform_data.start]
  metadata { name = var.ns }
}
resource "terraform_data" "swap" {
  depends_on = [data.kubernetes_namespace_v1.configured]
  provisioner "local-exec" { command = "cp %s config" }
}`, cluster.Deployer.Kubeconfig)+strings.Replace(typedObject("typed", "kubernetes"), "{\n", "{\ndepends_on = [terraform_data.swap]\n", 1))
	for name, run := range map[string]runner{"wrapped": c.Wrapped, "plain": c.Plain} {
		c.write("config", to.kubeconfig("token: "+c.token("typed")))
		assert.Equal(t, "what the target saw of the "+name+" run", c.apply(run, name), map[string]string{"typed": "typed"})
	}
}

func TestAUserWithFewRightsCanWrite(t *testing.T) {
	s := newSite(t, lab.WorkspaceOptions{Config: configMap + `
resource "kubernetes_endpoint_slice_v1" "app" {
  metadata {
    name      = "app"
    namespace = var.ns
  }
  address_type = "FQDN"
  endpoint { addresses = ["app.example.com"] }
  port {
    port         = "80"
    name         = "http"
    app_protocol = "http"
  }
}`})
	tenant, err := cluster.AddUser("tenant")
	assert.NoError(t, err)
	s.kubectl(cluster.Deployer, "create", "role", "tenant", "--verb=get,create,patch", "--resource=configmaps,endpointslices")
	s.kubectl(cluster.Deployer, "create", "rolebinding", "tenant", "--role=tenant", "--user=tenant")
	log := filepath.Join(s.Dir, "log")
	s.Env = append(s.Env, "KUBE_CONFIG_PATH="+tenant.Kubeconfig)
	// The provider's read of an EndpointSlice that does not exist is an error.
	s.apply("-target=kubernetes_endpoint_slice_v1.app")
	s.apply("-target=kubernetes_config_map_v1.app")
	s.Env = append(s.Env, "TF_LOG=trace", "TF_LOG_PATH="+log)
	s.apply("-target=kubernetes_config_map_v1.app", "-var=v=2")
	s.live("configmap/app", ".data.release", "2")

	logged, err := os.ReadFile(log)
	assert.NoError(t, err)
	if text := string(logged); !strings.Contains(text, "Bearer REDACTED") || strings.Contains(text, "hooktrail-line-") {
		t.Error("the provider's log must list its requests, without the line's token")
	}
}

func TestBadSettingsGetTheProvidersOwnComplaint(t *testing.T) {
	s := newSite(t, lab.WorkspaceOptions{Config: configMap})
	for block, complaint := range map[string]string{
		`config_context = "missing"`:                                  `context "missing" does not exist`,
		fmt.Sprintf("config_paths = [%q]", cluster.Person.Kubeconfig): `conflicts with config_paths`,
	} {
		assert.NoError(t, s.WriteFile("provider.tf", `provider "kubernetes" { `+block+` }`))
		shows(t, s.expect(s.Plain, fails, "plan").Output, complaint)
		shows(t, s.plan(fails).Output, complaint)
	}
}
