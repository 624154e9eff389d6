package plugin

import (
	"context"
	"net"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
)

// Serve starts the provider, and serves it to the Terraform that started this process, until that says to stop.
// Ending is called first then: Terraform kills a plugin that takes more than two seconds.
func Serve(upstream Upstream, intercept Interceptor, ending func()) error {
	pool, err := newPool(upstream)
	if err != nil {
		return err
	}
	s := &Server{pool: pool, intercept: intercept}
	servePlugin(pool.version, s.newGRPC)
	ending()
	pool.close()
	return nil
}

// ServeFailure is [Serve] for a provider that cannot run. Terraform shows the cause when it asks for the schemas.
func ServeFailure(summary string, cause error) {
	servePlugin(6, func(options []grpc.ServerOption) *grpc.Server { return newFailingServer(options, summary, cause) })
}

// Refuse is [Start] for a provider that must not run. Terraform asks for the schemas before anything else, and ends with the cause.
func Refuse(ctx context.Context, socket string, cause error) (stop func()) {
	server := newFailingServer(nil, "hooktrail refuses to start the provider", cause)
	// Without a socket Terraform's connection ends at once, which stops it too.
	if listener, err := new(net.ListenConfig).Listen(ctx, "unix", socket); err == nil {
		go server.Serve(listener) //nolint:errcheck // It ends with stop.
	}
	return server.Stop
}

func newFailingServer(options []grpc.ServerOption, summary string, cause error) *grpc.Server {
	return grpc.NewServer(append(options, grpc.ForceServerCodec(rawCodec{}), grpc.UnknownServiceHandler(func(_ any, stream grpc.ServerStream) error {
		method, _ := grpc.MethodFromServerStream(stream)
		for _, d := range dialects {
			if method == d.service+d.schemas {
				response := wire.Message{}.Append(wire.SchemasDiagnostics, wire.Diagnostic(wire.Error, summary, cause.Error()))
				return stream.SendMsg(&response)
			}
		}
		return status.Errorf(codes.Unimplemented, "%s: %v", summary, cause)
	}))...)
}

func servePlugin(version int, newServer func([]grpc.ServerOption) *grpc.Server) {
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig:  handshake,
		VersionedPlugins: map[int]plugin.PluginSet{version: {"provider": connection{}}},
		GRPCServer:       newServer,
		Logger:           hclog.NewNullLogger(),
	})
}
