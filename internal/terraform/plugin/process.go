package plugin

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"sync"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"github.com/hooktrail/hooktrail/internal/terraform/apiproxy"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/settings"
	"github.com/hooktrail/hooktrail/internal/terraform/run/child"
)

// Upstream says where the real provider is.
type Upstream struct {
	// Command prepares a new provider process.
	Command func() *exec.Cmd
	// Version is the provider's release, such as 2.30.0, if that is known.
	Version string
	// Direct leaves the provider's settings and environment as they are. Otherwise it is the Kubernetes provider, and gets an API proxy.
	Direct bool
	// Running, if set, is a provider that somebody else started, and is used instead.
	Running *plugin.ReattachConfig
	// Log receives the provider's log, and Crashes the stack trace if it panics.
	Log, Crashes io.Writer
}

// process is one running provider.
type process struct {
	client *plugin.Client
	conn   *grpc.ClientConn
	// end ends the process, if it is ours, and waits for that. It is idempotent.
	end func()
}

// environment says which variables a process sees.
type environment int

const (
	// inherited is all of the user's.
	inherited environment = iota
	// isolated lacks those that say how to reach a cluster.
	isolated
)

// handshake is what Terraform tells a provider so that it agrees to serve.
var handshake = plugin.HandshakeConfig{
	MagicCookieKey:   "TF_PLUGIN_MAGIC_COOKIE",
	MagicCookieValue: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
}

func (u Upstream) start(env environment) (*process, error) {
	plugins := plugin.PluginSet{"provider": connection{}}
	config := &plugin.ClientConfig{
		HandshakeConfig:  handshake,
		VersionedPlugins: map[int]plugin.PluginSet{5: plugins, 6: plugins},
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		Logger:           hclog.NewNullLogger(),
		Stderr:           &crashWatch{log: redacting{u.Log}, crashes: u.Crashes},
		SyncStderr:       redacting{u.Log},
		SkipHostEnv:      true,
		// As under Terraform, the provider listens where others can connect, and serves only the holder of a key.
		AutoMTLS: u.Running == nil,
		GRPCDialOptions: []grpc.DialOption{
			grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)),
			grpc.WithStaticStreamWindowSize(window), grpc.WithStaticConnWindowSize(window),
		},
	}
	if u.Running != nil {
		config.Reattach, config.Plugins = u.Running, plugins
	} else {
		config.Cmd = u.Command()
		if env == isolated && !u.Direct {
			config.Cmd.Env = settings.Isolate(config.Cmd.Environ())
		}
	}
	p := &process{client: plugin.NewClient(config)}
	var protocol plugin.ClientProtocol
	var err error
	releaseThread := child.OnOwnThread(func() { protocol, err = p.client.Client() })
	p.end = sync.OnceFunc(func() {
		listening := p.client.ReattachConfig()
		p.client.Kill()
		if u.Running == nil && listening != nil && listening.Addr.Network() == "unix" {
			_ = os.Remove(listening.Addr.String()) // Only a provider that has crashed leaves its socket.
		}
		releaseThread()
	})
	if err != nil {
		p.end()
		return nil, fmt.Errorf("starting the provider: %w", err)
	}
	grpcClient, isGRPC := protocol.(*plugin.GRPCClient)
	if !isGRPC {
		p.end()
		return nil, fmt.Errorf("the provider speaks %s, not gRPC", p.client.Protocol())
	}
	p.conn = grpcClient.Conn
	return p, nil
}

// Protocol starts the provider, to learn which version of the protocol it speaks.
func (u Upstream) Protocol() (int, error) {
	u.Log, u.Crashes = io.Discard, io.Discard
	p, err := u.start(isolated)
	if err != nil {
		return 0, err
	}
	defer p.end()
	return p.client.NegotiatedVersion(), nil
}

// connection is a plugin whose client is the bare connection.
type connection struct{ plugin.NetRPCUnsupportedPlugin }

func (connection) GRPCServer(*plugin.GRPCBroker, *grpc.Server) error { return nil }

func (connection) GRPCClient(_ context.Context, _ *plugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return conn, nil
}

// crashWatch passes a provider's standard error on to the log and, from the
// first line of a Go crash on, to the user. Terraform would show it the same way.
type crashWatch struct {
	log, crashes io.Writer
	mutex        sync.Mutex
	crashed      bool
}

func (w *crashWatch) Write(text []byte) (int, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.crashed = w.crashed || bytes.HasPrefix(text, []byte("panic: ")) || bytes.HasPrefix(text, []byte("fatal error: ")); w.crashed {
		return w.crashes.Write(text)
	}
	return w.log.Write(text)
}

// redacting keeps the tokens of API proxies out of the log, where the provider lists each request's headers.
type redacting struct{ log io.Writer }

func (w redacting) Write(text []byte) (int, error) {
	_, err := w.log.Write(apiproxy.Redact(text))
	return len(text), err
}
