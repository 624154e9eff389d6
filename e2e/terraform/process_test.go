//go:build unix

package terraform_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/creack/pty"
	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
)

// transcript collects output while it is being written.
type transcript struct {
	mutex sync.Mutex
	text  bytes.Buffer
}

func (o *transcript) Write(text []byte) (int, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.text.Write(text)
}

func (o *transcript) String() string {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.text.String()
}

func (o *transcript) await(t *testing.T, text string) {
	t.Helper()
	assert.NoError(t, lab.WaitFor(t.Context(), text, func(context.Context) error {
		if !strings.Contains(o.String(), text) {
			return errors.New(o.String())
		}
		return nil
	}))
}

// session is a wrapped command that is still running.
type session struct {
	*exec.Cmd
	output  transcript
	sockets string
	// release lets the held write go on.
	release func()
}

func (s *site) session(args ...string) *session {
	s.t.Helper()
	binary, err := cluster.Binary()
	assert.NoError(s.t, err)
	// Not t.TempDir, whose name is too long for a socket.
	sockets, err := os.MkdirTemp(cluster.Dir, "")
	assert.NoError(s.t, err)
	run := &session{Cmd: s.Command(s.t.Context(), binary, append([]string{"run", "--", s.Program}, args...)...), sockets: sockets}
	run.Env = append(run.Env, "TMPDIR="+sockets, "TF_INPUT=1")
	return run
}

// holdCreation returns once it is holding up the provider's first write.
func (s *site) holdCreation(run *session, start func()) {
	s.t.Helper()
	written, released := make(chan struct{}), make(chan struct{})
	run.release = sync.OnceFunc(func() { close(released) })
	s.t.Cleanup(run.release)
	assert.NoError(s.t, cluster.AddWebhook(s.t.Context(), lab.Webhook{
		Name: s.namespace + "-watch", Namespace: s.namespace, Resources: []string{"configmaps"},
		Edit: func(*unstructured.Unstructured, *admissionv1.AdmissionRequest) error {
			close(written)
			<-released
			return nil
		},
	}))
	start()
	run.output.await(s.t, "Creating...")
	<-written
}

// childrenWhileCreating holds up the provider's first write and returns the children of hooktrail and of its relay by name.
func (s *site) childrenWhileCreating(run *session, start func()) map[string]int {
	s.t.Helper()
	s.holdCreation(run, start)
	childrenOf := func(parent int) string {
		listing, err := exec.CommandContext(s.t.Context(), "pgrep", "-l", "-P", strconv.Itoa(parent)).Output()
		assert.NoError(s.t, err)
		return string(listing)
	}
	relay, err := exec.CommandContext(s.t.Context(), "pgrep", "-P", strconv.Itoa(run.Process.Pid), "-f", "^hooktrail relay$").Output()
	assert.NoError(s.t, err)
	relayID, err := strconv.Atoi(strings.TrimSpace(string(relay)))
	assert.NoError(s.t, err)
	listing := childrenOf(run.Process.Pid) + childrenOf(relayID)
	children := map[string]int{}
	for line := range strings.Lines(listing) {
		fields := strings.Fields(line)
		pid, _ := strconv.Atoi(fields[0])
		name := "terraform"
		switch {
		case pid == relayID:
			name = "relay"
		case strings.HasPrefix(fields[1], "terraform-prov"):
			name = "provider"
		case fields[1] == "sh":
			name = "guard"
		}
		if children[name] != 0 {
			s.t.Errorf("more than one %s is running:\n%s", name, listing)
		}
		children[name] = pid
	}
	if len(children) != 4 {
		s.t.Fatalf("want Terraform, its guard, a relay and a provider, got:\n%s", listing)
	}
	return children
}

func (run *session) start(t *testing.T) func() {
	return func() {
		run.Stdout, run.Stderr = &run.output, &run.output
		assert.NoError(t, run.Start())
	}
}

// end waits for Terraform's failure, and checks that nothing is left behind.
func (run *session) end(t *testing.T, children map[string]int) {
	t.Helper()
	if err := run.Wait(); run.ProcessState.ExitCode() != fails {
		t.Errorf("got %v, want exit status %d:\n%s", err, fails, &run.output)
	}
	for name, pid := range children {
		if syscall.Kill(pid, 0) == nil {
			t.Errorf("%s is still running", name)
		}
	}
	if left, err := os.ReadDir(run.sockets); err != nil || len(left) > 0 {
		t.Errorf("left behind: %v (%v)", left, err)
	}
}

// endGracefully checks that Terraform heard of one interrupt, and no more.
func (run *session) endGracefully(t *testing.T, children map[string]int) {
	t.Helper()
	run.output.await(t, "Stopping operation")
	run.release()
	run.end(t, children)
	run.output.await(t, "hooktrail: hid")
	if strings.Contains(run.output.String(), "Two interrupts") {
		t.Errorf("Terraform was interrupted twice:\n%s", &run.output)
	}
}

func TestOneInterruptStaysOne(t *testing.T) {
	for name, target := range map[string]int{"process": 1, "group": -1} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, lab.WorkspaceOptions{Config: configMap})
			run := s.session("apply", "-auto-approve")
			run.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
			children := s.childrenWhileCreating(run, run.start(t))
			assert.NoError(t, syscall.Kill(target*run.Process.Pid, syscall.SIGINT))
			run.endGracefully(t, children)
		})
	}
}

func TestAnInterruptReachesAScriptsTerraformOnce(t *testing.T) {
	s := newSite(t, lab.WorkspaceOptions{Config: configMap})
	run := s.session()
	// With a trap, the shell waits for Terraform.
	run.Args = append(run.Args[:3], "sh", "-c", "trap : INT; terraform apply -auto-approve")
	run.Env = append(run.Env, s.searchPath())
	s.holdCreation(run, run.start(t))
	assert.NoError(t, run.Process.Signal(syscall.SIGINT))
	run.endGracefully(t, nil)
}

func TestATerminalAnswersAndInterrupts(t *testing.T) {
	s := newSite(t, lab.WorkspaceOptions{Config: configMap})
	run := s.session("apply")
	run.SysProcAttr = nil
	var terminal *os.File
	children := s.childrenWhileCreating(run, func() {
		var err error
		terminal, err = pty.Start(run.Cmd)
		assert.NoError(t, err)
		go io.Copy(&run.output, terminal) //nolint:errcheck // It ends in an error when the terminal closes.
		run.output.await(t, "Enter a value")
		_, err = terminal.WriteString("yes\n")
		assert.NoError(t, err)
	})
	defer terminal.Close()
	_, err := terminal.WriteString("\x03")
	assert.NoError(t, err)
	run.endGracefully(t, children)
}

func TestAProviderCrashIsTerraformsUsualError(t *testing.T) {
	s := newSite(t, lab.WorkspaceOptions{Config: configMap})
	run := s.session("apply")
	run.Stdin = strings.NewReader("yes\n")
	children := s.childrenWhileCreating(run, run.start(t))
	assert.NoError(t, syscall.Kill(children["provider"], syscall.SIGKILL))
	run.end(t, children)
	shows(t, run.output.String(), "Plugin did not respond")
}

// untilInterrupted keeps Terraform at work. Without it, Terraform may report the dead relay and end before the signal comes.
const untilInterrupted = `
resource "terraform_data" "waiting" {
  provisioner "local-exec" { command = "exec sleep 120" }
}
`

func TestAKilledRelayLetsTerraformSave(t *testing.T) {
	for name, interruptFirst := range map[string]bool{"working": false, "stopping": true} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, lab.WorkspaceOptions{Config: `resource "terraform_data" "first" {}` + untilInterrupted +
				strings.Replace(configMap, "{\n", "{\n  depends_on = [terraform_data.first]\n", 1)})
			run := s.session("apply", "-auto-approve")
			run.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
			children := s.childrenWhileCreating(run, run.start(t))
			if interruptFirst {
				// A frozen provider keeps Terraform from finishing before hooktrail dies.
				assert.NoError(t, syscall.Kill(children["provider"], syscall.SIGSTOP))
				assert.NoError(t, run.Process.Signal(os.Interrupt))
				run.output.await(t, "Stopping operation")
			}
			assert.NoError(t, syscall.Kill(-run.Process.Pid, syscall.SIGKILL))
			// Terraform holds the output open, so this waits for it too.
			if err := run.Wait(); err == nil {
				t.Error("hooktrail survived")
			}

			shows(t, run.output.String(), "Interrupt received.*Error: ")
			if strings.Contains(run.output.String(), "Two interrupts") {
				t.Errorf("Terraform was interrupted twice:\n%s", &run.output)
			}
			if _, err := os.Stat(filepath.Join(s.Dir, ".terraform.tfstate.lock.info")); err == nil {
				t.Error("the state is still locked")
			}
			shows(t, s.expect(s.Plain, succeeds, "state", "list").Stdout, "terraform_data.first")
		})
	}
}
