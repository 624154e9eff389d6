package relay

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math"
	"os/exec"
	"runtime"
	"sync"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
)

// Upstream says where the real provider is.
type Upstream struct {
	// Command prepares a new provider process.
	Command func() *exec.Cmd
	// Running, if set, is a provider that somebody else started, and is used instead.
	Running *plugin.ReattachConfig
	// Log receives the provider's log, and Crashes the stack trace if it panics.
	Log, Crashes io.Writer
}

// process is one running provider.
type process struct {
	client *plugin.Client
	conn   *grpc.ClientConn
	// calls counts the calls under way. The pool's lock guards it.
	calls int
}

// handshake is what Terraform tells a provider so that it agrees to serve.
var handshake = plugin.HandshakeConfig{
	MagicCookieKey:   "TF_PLUGIN_MAGIC_COOKIE",
	MagicCookieValue: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
}

func (u Upstream) start() (*process, error) {
	plugins := plugin.PluginSet{"provider": connection{}}
	config := &plugin.ClientConfig{
		HandshakeConfig:  handshake,
		VersionedPlugins: map[int]plugin.PluginSet{5: plugins, 6: plugins},
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		Logger:           hclog.NewNullLogger(),
		Stderr:           &crashWatch{log: u.Log, crashes: u.Crashes},
		SyncStderr:       u.Log,
		SkipHostEnv:      true,
		// Elsewhere the provider listens on a socket in a private folder.
		AutoMTLS: runtime.GOOS == "windows" && u.Running == nil,
		GRPCDialOptions: []grpc.DialOption{
			grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)),
			grpc.WithStaticStreamWindowSize(window), grpc.WithStaticConnWindowSize(window),
		},
	}
	if u.Running != nil {
		config.Reattach, config.Plugins = u.Running, plugins
	} else {
		config.Cmd = u.Command()
	}
	p := &process{client: plugin.NewClient(config)}
	protocol, err := p.client.Client()
	if err != nil {
		p.client.Kill()
		return nil, fmt.Errorf("starting the provider: %w", err)
	}
	grpcClient, isGRPC := protocol.(*plugin.GRPCClient)
	if !isGRPC {
		p.client.Kill()
		return nil, fmt.Errorf("the provider speaks %s, not gRPC", p.client.Protocol())
	}
	p.conn = grpcClient.Conn
	return p, nil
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

func (w *crashWatch) Write(line []byte) (int, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.crashed = w.crashed || bytes.HasPrefix(line, []byte("panic: ")) || bytes.HasPrefix(line, []byte("fatal error: ")); w.crashed {
		return w.crashes.Write(line)
	}
	return w.log.Write(line)
}
