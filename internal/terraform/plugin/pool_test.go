package plugin_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/zclconf/go-cty/cty"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/types/known/emptypb"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
)

const (
	service = "/tfplugin6.Provider/"
	// answerProxy is added by the interceptor: the proxy's address in memory, or the reason for none.
	answerProxy wire.Field = 9
)

var settingsType = cty.Object(map[string]cty.Type{"host": cty.String, "token": cty.String, "cluster_ca_certificate": cty.String})

// bench is a relay in front of the fake provider.
type bench struct {
	*plugin.Server
	t      *testing.T
	folder string
}

func newBench(t *testing.T) *bench {
	t.Helper()
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "KUBE") {
			t.Setenv(name, "")
		}
	}
	folder, err := os.MkdirTemp("", "") //nolint:usetesting // t.TempDir is too long for a socket.
	assert.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, os.RemoveAll(folder)) })
	b := &bench{t: t, folder: folder}
	upstream := plugin.Upstream{Log: io.Discard, Crashes: os.Stderr, Command: func() *exec.Cmd {
		cmd := exec.Command(os.Args[0])
		cmd.Env = []string{fakeVariable + "=" + folder, "TMPDIR=" + folder, "KUBE_CTX=user", "GORACE=atexit_sleep_ms=0"}
		return cmd
	}}
	b.Server, err = plugin.Start(t.Context(), filepath.Join(folder, "relay"), upstream,
		func(ctx context.Context, provider plugin.Provider, method string, request wire.Message) (wire.Message, error) {
			response, err := provider.Call(ctx, method, request)
			l, reason := provider.APIProxy()
			return response.Append(answerProxy, fmt.Appendf(nil, "%p %v", l, reason)), err
		})
	assert.NoError(t, err)
	t.Cleanup(func() {
		b.Close()
		if left := b.running(); left > 0 {
			t.Errorf("%d processes outlive the relay", left)
		}
	})
	return b
}

func (b *bench) running() int {
	marks, _ := filepath.Glob(filepath.Join(b.folder, "*.pid"))
	return len(marks)
}

func (b *bench) awaitRunning(want int) {
	b.t.Helper()
	if wait.PollUntilContextTimeout(b.t.Context(), 5*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) { return b.running() == want, nil }) != nil {
		b.t.Fatalf("%d processes are running, want %d", b.running(), want)
	}
}

// instance is one of Terraform's connections.
type instance struct {
	*grpc.ClientConn
	t *testing.T
}

func (b *bench) connect() instance {
	b.t.Helper()
	conn, err := grpc.NewClient("unix:"+filepath.Join(b.folder, "relay"), grpc.WithTransportCredentials(insecure.NewCredentials()))
	assert.NoError(b.t, err)
	b.t.Cleanup(func() { _ = conn.Close() })
	return instance{conn, b.t}
}

func (i instance) call(method string, request wire.Message) (wire.Message, error) {
	response := &emptypb.Empty{}
	err := i.Invoke(i.t.Context(), service+method, wrap(request), response)
	return unwrap(response), err
}

func (i instance) read() wire.Message {
	response, err := i.call(wire.Read, nil)
	if err != nil {
		i.t.Error(err)
	}
	return response
}

// configure gives a proxy for a known host, to which nothing is sent.
func (i instance) configure(host cty.Value, token string) instance {
	request, err := wire.Message{}.WithValue(wire.ConfigureSettings, cty.ObjectVal(map[string]cty.Value{
		"host": host, "token": cty.StringVal(token), "cluster_ca_certificate": cty.NullVal(cty.String),
	}), settingsType)
	if err == nil {
		_, err = i.call("ConfigureProvider", request)
	}
	if err != nil {
		i.t.Error(err)
	}
	return i
}

var known, unknown = cty.StringVal("https://localhost"), cty.UnknownVal(cty.String)

func field(answer wire.Message, number wire.Field) string { return string(answer.Get(number)) }

func TestOnlyAProviderWithoutALineSeesTheUsersSettings(t *testing.T) {
	b := newBench(t)
	redirected := b.connect().configure(known, "secret").read()
	if !strings.HasSuffix(field(redirected, answerProxy), "<nil>") || field(redirected, answerVariable) != "" ||
		strings.Contains(field(redirected, answerSettings), "secret") || !strings.Contains(field(redirected, answerSettings), "https://127.0.0.1:") {
		t.Errorf("with a proxy: %q", redirected)
	}
	if b.running() != 1 {
		t.Errorf("%d processes serve one provider", b.running())
	}
	direct := b.connect().configure(unknown, "secret").read()
	if !strings.Contains(field(direct, answerProxy), "not known until apply") || field(direct, answerVariable) != "user" ||
		!strings.Contains(field(direct, answerSettings), "secret") {
		t.Errorf("without a proxy: %q", direct)
	}
}

func TestARetiredTwinComesBackOnItsLine(t *testing.T) {
	b := newBench(t)
	first := b.connect().configure(known, "same")
	before := first.read()
	b.connect().configure(known, "same")
	b.awaitRunning(1)
	after := first.read()
	if field(after, answerPID) == field(before, answerPID) ||
		field(after, answerProxy) != field(before, answerProxy) || field(after, answerSettings) != field(before, answerSettings) {
		t.Errorf("before: %q\nafter: %q", before, after)
	}
}

func TestAReplayedConfigurationReportsItsDiagnostics(t *testing.T) {
	b := newBench(t)
	first := b.connect().configure(unknown, "same")
	first.read()
	b.connect().configure(unknown, "same")
	complaint := filepath.Join(b.folder, "complaint")
	assert.NoError(t, os.WriteFile(complaint, []byte("the kubeconfig is gone"), 0o600))
	for range 2 {
		if _, err := first.call(wire.Read, nil); err == nil || !strings.Contains(err.Error(), "the kubeconfig is gone") {
			t.Errorf("got %v, want the provider's complaint", err)
		}
	}
	assert.NoError(t, os.Remove(complaint))
	if answer := first.read(); !strings.Contains(field(answer, answerSettings), "same") {
		t.Errorf("the provider is not configured: %q", answer)
	}
}

func TestABorrowedProcessEndsWithItsLastCall(t *testing.T) {
	b := newBench(t)
	owner := b.connect().configure(known, "first")
	held, err := b.connect().NewStream(t.Context(), &grpc.StreamDesc{ClientStreams: true, ServerStreams: true}, service+"Hold")
	assert.NoError(t, err)
	answer := &emptypb.Empty{}
	assert.NoError(t, held.SendMsg(answer))
	assert.NoError(t, held.RecvMsg(answer))
	if borrowed := field(unwrap(answer), answerPID); field(owner.read(), answerPID) != borrowed ||
		field(owner.configure(known, "second").read(), answerPID) == borrowed {
		t.Error("the process was not borrowed, or its owner kept it")
	}
	assert.NoError(t, held.CloseSend())
	assert.NoError(t, held.RecvMsg(answer))
	b.awaitRunning(1)
	assert.NoError(t, owner.Close())
	b.awaitRunning(0)
}

func TestInstancesComeAndGoTogether(t *testing.T) {
	b := newBench(t)
	var instances sync.WaitGroup
	for n := range 9 {
		i, token := b.connect(), fmt.Sprint("token", n%3)
		instances.Go(func() {
			defer i.Close()
			i.read()
			i.configure(unknown, token)
			var calls sync.WaitGroup
			for range 4 {
				calls.Go(func() {
					if answer := i.read(); !strings.Contains(field(answer, answerSettings), token) {
						t.Errorf("the instance with %s reached %q", token, answer)
					}
					if _, err := i.call("StopProvider", nil); err != nil {
						t.Error(err)
					}
				})
			}
			calls.Wait()
		})
	}
	instances.Wait()
	// This takes the spare, so that none is left.
	assert.NoError(t, b.connect().configure(known, "last").Close())
	b.awaitRunning(0)
}
