//go:build unix

package terraform_test

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
)

// target is a cluster that knows users by token, and whose audit log tells who came.
type target struct {
	*lab.Cluster
	host, authority string
}

const (
	connectionVariables = `
variable "ns" {}
variable "run" {}
`
	manifestObject = `
resource "kubernetes_manifest" "manifest" {
  manifest = { apiVersion = "v1", kind = "ConfigMap", metadata = { name = "${var.run}.manifest", namespace = var.ns } }
}
`
	// auditPolicy logs a request on arrival, so the entry is there before the client has its answer.
	auditPolicy = `
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [ResponseComplete]
rules:
  - {level: Metadata, verbs: [get], resources: [{resources: [configmaps]}, {resources: [namespaces], resourceNames: [kube-system]}]}
`
)

func typedObject(name, provider string) string {
	return fmt.Sprintf(`
resource "kubernetes_config_map_v1" %[1]q {
  provider = %[2]s
  metadata {
    name      = "${var.run}.%[1]s"
    namespace = var.ns
  }
}
`, name, provider)
}

// tokenOf is shaped like an ID token that never expires, so that it also serves the oidc auth-provider.
func tokenOf(user string) string {
	return "e30." + base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, `{"sub":%q,"exp":99999999999}`, user)) + ".e30"
}

func oidcUser(token string) string {
	return "auth-provider: {name: oidc, config: {client-id: terraform, idp-issuer-url: 'https://localhost', id-token: " + token + "}}"
}

func startTarget(t *testing.T) *target {
	t.Helper()
	var tokens bytes.Buffer
	for test := range strings.FieldsSeq("block2 block3 variables2 variables3 halves2 halves3 running2 running3 pod2 pod3 rewritten insecure shell") {
		for name := range strings.FieldsSeq("home paths insecure exec layered inherited oidc other-oidc proxy variable typed manifest") {
			fmt.Fprintf(&tokens, "%s,%[2]s,%[2]s,system:masters\n", tokenOf(test+"."+name), test+"."+name)
		}
	}
	file := filepath.Join(t.TempDir(), "tokens.csv")
	assert.NoError(t, os.WriteFile(file, tokens.Bytes(), 0o600))
	c := lab.StartForTest(t, lab.Options{AuditPolicy: auditPolicy, APIServerFlags: []string{"--token-auth-file=" + file}})
	return &target{Cluster: c, host: strings.TrimSuffix(c.Deployer.Config.Host, "/"), authority: string(c.Deployer.Config.CAData)}
}

// kubeconfig ends in its list of users.
func (to *target) kubeconfig(user string) string {
	return fmt.Sprintf(`current-context: target
contexts: [{name: target, context: {cluster: target, user: target}}]
clusters: [{name: target, cluster: {server: %q, certificate-authority-data: %s}}]
users:
- {name: target, user: {%s}}
`, to.host, base64.StdEncoding.EncodeToString([]byte(to.authority)), user)
}

// startProxy returns a proxy that leads to the target whatever it is asked for, and a host that works only through it.
func (to *target) startProxy(t *testing.T) (proxy, unreachable string) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		upstream, err := new(net.Dialer).DialContext(r.Context(), "tcp", strings.TrimPrefix(to.host, "https://"))
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadGateway)
			return
		}
		defer upstream.Close()
		client, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			return
		}
		defer client.Close()
		fmt.Fprint(client, "HTTP/1.1 200 OK\r\n\r\n")
		go io.Copy(client, upstream) //nolint:errcheck // It ends when either side hangs up.
		_, _ = io.Copy(upstream, client)
	}))
	t.Cleanup(server.Close)
	// The proxy's own port, which speaks no TLS. Go would ignore HTTPS_PROXY for 127.0.0.1.
	return server.URL, strings.Replace(server.URL, "http://127.0.0.1", "https://0.0.0.0", 1)
}

// comparison applies one configuration with and without hooktrail. It has a namespace and users of its own.
type comparison struct {
	*lab.Workspace
	t         *testing.T
	to        *target
	namespace string
	// chdir runs Terraform from another folder.
	chdir bool
	// wrapped and plain run Terraform with hooktrail and without.
	wrapped, plain runner
}

func (to *target) newComparison(t *testing.T, provider lab.Provider) *comparison {
	t.Helper()
	c := &comparison{t: t, to: to, namespace: filepath.Base(t.Name())}
	assert.NoError(t, to.CreateNamespace(t.Context(), c.namespace))
	var err error
	c.Workspace, err = cluster.NewWorkspace(t.Context(), lab.WorkspaceOptions{
		Name: c.namespace, Provider: provider, Config: connectionVariables + manifestObject, Env: []string{"TF_VAR_ns=" + c.namespace},
	})
	assert.NoError(t, err)
	c.wrapped, c.plain = c.Wrapped, c.Plain
	return c
}

func (c *comparison) user(name string) string  { return c.namespace + "." + name }
func (c *comparison) token(name string) string { return tokenOf(c.user(name)) }

func (c *comparison) write(name, content string) {
	c.t.Helper()
	assert.NoError(c.t, c.WriteFile(name, content))
}

// writePlugin writes an exec plugin. The shell expands the token.
func (c *comparison) writePlugin(name, token string) {
	c.t.Helper()
	c.write(name, `#!/bin/sh
printf '{"apiVersion":"client.authentication.k8s.io/v1","kind":"ExecCredential","status":{"token":"%s"}}' "`+token+`"`)
	assert.NoError(c.t, os.Chmod(filepath.Join(c.Dir, name), 0o700))
}

// compare checks that both runs make the wanted objects in the target as the wanted users, and that those users had a line.
func (c *comparison) compare(config string, want map[string]string) {
	c.t.Helper()
	c.write("main.tf", connectionVariables+config)
	if got := c.apply(c.wrapped, "wrapped"); !maps.Equal(got, want) {
		c.t.Errorf("with hooktrail, the target saw %v, want %v", got, want)
	}
	if got := c.apply(c.plain, "plain"); !maps.Equal(got, want) {
		c.t.Errorf("without hooktrail, the target saw %v, want %v", got, want)
	}
	checked := map[string]bool{}
	for _, event := range c.events() {
		if event.ObjectRef.Name == "kube-system" && event.UserAgent == "hooktrail" {
			checked[event.User.Username] = true
		}
	}
	for object, user := range want {
		if !checked[c.user(user)] {
			c.t.Errorf("%s was written without a line", object)
		}
	}
}

func (c *comparison) apply(run runner, name string) map[string]string {
	c.t.Helper()
	args := []string{"apply", "-auto-approve", "-state=" + name + ".tfstate", "-var=run=" + name}
	if dir := c.Dir; c.chdir {
		c.Dir, args = filepath.Dir(dir), append([]string{"-chdir=" + filepath.Base(dir)}, args...)
		defer func() { c.Dir = dir }()
	}
	lab.Expect(c.t, succeeds)(run(c.t.Context(), args...))
	return c.creators(name)
}

// creators returns the user of each object that a run made in the target. The provider reads every object that it creates.
func (c *comparison) creators(run string) map[string]string {
	c.t.Helper()
	users := map[string]string{}
	for _, event := range c.events() {
		if name, ours := strings.CutPrefix(event.ObjectRef.Name, run+"."); ours && event.ObjectRef.Namespace == c.namespace {
			users[name] = strings.TrimPrefix(event.User.Username, c.user(""))
		}
	}
	return users
}

type auditEvent struct {
	User      struct{ Username string }
	UserAgent string
	ObjectRef struct{ Namespace, Name string }
}

func (c *comparison) events() []auditEvent {
	c.t.Helper()
	log, err := os.ReadFile(c.to.AuditLog())
	assert.NoError(c.t, err)
	var events []auditEvent
	for line := range bytes.Lines(log) {
		var event auditEvent
		assert.NoError(c.t, json.Unmarshal(line, &event))
		events = append(events, event)
	}
	return events
}
