// Package audit_test runs the audit commands against a real API server and recorder.
package audit_test

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
)

var (
	cluster  *lab.Cluster
	recorder *lab.Process
)

const auditPolicy = `
apiVersion: audit.k8s.io/v1
kind: Policy
rules:
  - {level: None, verbs: [get, list, watch]}
  - {level: None, namespaces: [few, many]}
  - {level: Metadata, namespaces: [terse]}
  - {level: Request}
`

const recorderPolicy = `adopters: {users: [deployer]}`

func TestMain(m *testing.M) {
	os.Exit(lab.Main(m, lab.Options{AuditPolicy: auditPolicy, MutatingAdmissionPolicy: true}, func(ctx context.Context, c *lab.Cluster) error {
		cluster = c
		return startRecorder(ctx)
	}))
}

func startRecorder(ctx context.Context) (err error) {
	recorder, err = cluster.StartRecorderWithPolicy(ctx, recorderPolicy)
	return err
}

// withoutRecorder runs a function while the recorder is uninstalled. No test in this package is parallel.
func withoutRecorder(t testing.TB, run func()) {
	t.Helper()
	assert.NoError(t, cluster.StopRecorder(t.Context(), recorder))
	defer func() { assert.NoError(t, startRecorder(t.Context())) }()
	run()
}

// has checks that text holds each part, counting any run of white space as one blank. A part that starts with ! must be absent.
func has(t testing.TB, text string, parts ...string) {
	t.Helper()
	flat := strings.Join(strings.Fields(text), " ")
	for _, part := range parts {
		if wanted, absent := strings.CutPrefix(part, "!"); strings.Contains(flat, wanted) == absent {
			t.Errorf("%q does not hold for:\n%s", part, text)
		}
	}
}

// call is one run of hooktrail.
type call struct {
	// user defaults to the Deployer.
	user   *lab.User
	input  string
	status int
}

func (c call) command(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	binary, err := cluster.Binary()
	assert.NoError(t, err)
	if c.user == nil {
		c.user = cluster.Deployer
	}
	cmd := exec.CommandContext(t.Context(), binary, args...)
	cmd.Env, cmd.Stdin = c.user.Environ(), strings.NewReader(c.input)
	return cmd
}

func (c call) run(t testing.TB, args ...string) lab.Result {
	t.Helper()
	return lab.Expect(t, c.status)(lab.Run(c.command(t, args...)))
}

// refused checks that the call fails with one line that holds the complaint.
func (c call) refused(t testing.TB, complaint string, args ...string) {
	t.Helper()
	c.status = 1
	result := c.run(t, args...)
	has(t, result.Stderr, complaint)
	assert.Equal(t, "lines in "+result.Stderr, strings.Count(result.Stderr, "\n"), 1)
}

func hooktrail(t testing.TB, args ...string) string {
	t.Helper()
	return call{}.run(t, args...).Stdout
}

func kubectl(t testing.TB, user *lab.User, args ...string) string {
	t.Helper()
	output, err := user.Kubectl(t.Context(), args...)
	assert.NoError(t, err)
	return output
}

func decode[T any](t testing.TB, text string) (value T) {
	t.Helper()
	assert.NoError(t, json.Unmarshal([]byte(text), &value))
	return value
}

func tempFile(t testing.TB, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "input")
	assert.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func encode(t testing.TB, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	assert.NoError(t, err)
	return string(text)
}
