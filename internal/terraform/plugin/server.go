// Package plugin stands between Terraform and a provider on the plugin protocol.
// It hands the calls about a resource to an [Interceptor] and forwards the rest as raw bytes.
package plugin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/stats"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/hooktrail/hooktrail/internal/terraform/apiproxy"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
)

// Provider is the real provider behind one of Terraform's provider instances.
type Provider interface {
	Call(ctx context.Context, method string, request wire.Message) (wire.Message, error)
	Schemas() (wire.Schemas, error)
	// Settings returns the provider block.
	Settings() (cty.Value, error)
	// APIProxy returns the API proxy that carries the provider's requests for the call's resource type,
	// or an error that says in one clause why there is none. It stays the same for an instance.
	// Only where kubernetes_manifest connects differently from the other types is its API proxy another.
	APIProxy() (*apiproxy.Proxy, error)
	// Fingerprint changes with all that decides how the provider shows an object: its release, hooktrail's, and
	// the lists of ignored keys. It depends on no credential, and is empty if the release is not known.
	Fingerprint() string
}

// Interceptor answers [wire.Read], [wire.Plan], [wire.Apply], [wire.ReadDataSource] and the validation of a resource.
type Interceptor func(ctx context.Context, provider Provider, method string, request wire.Message) (wire.Message, error)

// Recovering turns a panic, which is how cty reports a value of an unexpected
// shape, into an error. Its text is dropped because it may quote a secret.
func Recovering(step func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("an unexpected value (%T); please report this as a bug", cause)
		}
	}()
	return step()
}

const (
	// window is fixed, because gRPC sizes a dynamic one with a ping for nearly every small call.
	window = 4 << 20
	// workers keep their grown stacks between calls. Terraform makes ten at once by default; further calls get a new goroutine.
	workers = 16
)

// Server serves one provider to Terraform.
type Server struct {
	pool      *pool
	intercept Interceptor
	grpc      *grpc.Server
}

// Start starts the provider and serves it on a Unix socket, whose folder must
// be private: whoever connects can use the provider's credentials.
func Start(ctx context.Context, socket string, upstream Upstream, intercept Interceptor) (*Server, error) {
	pool, err := newPool(upstream)
	if err != nil {
		return nil, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "unix", socket)
	if err != nil {
		pool.close()
		return nil, err
	}
	s := &Server{pool: pool, intercept: intercept}
	s.grpc = s.newGRPC([]grpc.ServerOption{grpc.WaitForHandlers(true)})
	go s.grpc.Serve(listener) //nolint:errcheck // It ends with Close; Terraform reports any earlier end.
	go pool.schemas()         //nolint:errcheck // The result is kept for Terraform's first call.
	return s, nil
}

func (s *Server) newGRPC(options []grpc.ServerOption) *grpc.Server {
	return grpc.NewServer(append(options,
		grpc.ForceServerCodec(rawCodec{}), grpc.UnknownServiceHandler(s.handle), grpc.StatsHandler(connections{s.pool}), grpc.MaxRecvMsgSize(math.MaxInt32),
		grpc.StaticStreamWindowSize(window), grpc.StaticConnWindowSize(window), grpc.NumStreamWorkers(workers))...)
}

// Schemas returns the provider's schemas.
func (s *Server) Schemas() (wire.Schemas, error) { return s.pool.schemas() }

// Close ends every provider process that the server started.
func (s *Server) Close() {
	s.pool.close()
	s.grpc.Stop()
}

func (s *Server) handle(_ any, stream grpc.ServerStream) error {
	fullName, _ := grpc.MethodFromServerStream(stream)
	method, isProviders := strings.CutPrefix(fullName, s.pool.service)
	if !isProviders {
		// The plugin system's own services would act on the process, which is not Terraform's to end.
		return status.Error(codes.Unimplemented, fullName)
	}
	ctx := stream.Context()
	i, _ := ctx.Value(instanceKey{}).(*instance)
	var request, response wire.Message
	err := stream.RecvMsg(&request)
	if err != nil {
		return err
	}
	switch method {
	case wire.Read, wire.Plan, wire.Apply, wire.ReadDataSource, wire.Validate5, wire.Validate6:
		response, err = s.intercept(ctx, boundProvider{s.pool, i, string(request.Get(wire.TypeName))}, method, request)
	case s.pool.dialect.schemas:
		var schemas wire.Schemas
		schemas, err = s.pool.schemas()
		response = wire.Message(schemas)
	case s.pool.dialect.configure:
		response, err = s.pool.configure(ctx, i, request)
	case s.pool.dialect.stop:
		response, err = s.pool.stop(ctx, i, request)
	default:
		return s.forward(i, fullName, request, stream)
	}
	if err != nil {
		return err
	}
	return stream.SendMsg(&response)
}

// forward passes on a call of any shape, from its first message on.
func (s *Server) forward(i *instance, fullName string, first wire.Message, down grpc.ServerStream) error {
	on, release, err := s.pool.acquire(down.Context(), i)
	if err != nil {
		return err
	}
	defer release()
	up, err := on.conn.NewStream(down.Context(), &grpc.StreamDesc{ClientStreams: true, ServerStreams: true}, fullName, grpc.ForceCodec(rawCodec{}))
	if err != nil {
		return err
	}
	go func() {
		// A failure to send surfaces in the receiving loop.
		for request := first; up.SendMsg(&request) == nil; {
			if down.RecvMsg(&request) != nil {
				_ = up.CloseSend()
				return
			}
		}
	}()
	for {
		var response wire.Message
		if err = up.RecvMsg(&response); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err = down.SendMsg(&response); err != nil {
			return err
		}
	}
}

type boundProvider struct {
	pool     *pool
	instance *instance
	typeName string
}

func (b boundProvider) Call(ctx context.Context, method string, request wire.Message) (wire.Message, error) {
	return b.pool.call(ctx, b.instance, method, request)
}

func (b boundProvider) Schemas() (wire.Schemas, error) { return b.pool.schemas() }

func (b boundProvider) Settings() (cty.Value, error) { return b.pool.settings(b.instance) }

func (b boundProvider) APIProxy() (*apiproxy.Proxy, error) {
	return b.pool.proxy(b.instance, b.typeName)
}

func (b boundProvider) Fingerprint() string { return b.pool.fingerprint(b.instance) }

type instanceKey struct{}

// connections ties an instance to each of Terraform's connections.
type connections struct{ pool *pool }

func (connections) TagConn(ctx context.Context, _ *stats.ConnTagInfo) context.Context {
	return context.WithValue(ctx, instanceKey{}, &instance{})
}

func (c connections) HandleConn(ctx context.Context, event stats.ConnStats) {
	if _, ended := event.(*stats.ConnEnd); ended {
		i, _ := ctx.Value(instanceKey{}).(*instance)
		c.pool.disconnect(i)
	}
}

func (connections) TagRPC(ctx context.Context, _ *stats.RPCTagInfo) context.Context { return ctx }

func (connections) HandleRPC(context.Context, stats.RPCStats) {}

// rawCodec leaves the provider's messages encoded. Those of the plugin system's own services are decoded as usual.
type rawCodec struct{}

func (rawCodec) Name() string { return "proto" }

func (rawCodec) Marshal(value any) ([]byte, error) {
	switch message := value.(type) {
	case *wire.Message:
		return *message, nil
	case proto.Message:
		return proto.Marshal(message)
	}
	return nil, fmt.Errorf("cannot send a %T", value)
}

func (rawCodec) Unmarshal(data []byte, value any) error {
	switch message := value.(type) {
	case *wire.Message:
		*message = data
		return nil
	case proto.Message:
		return proto.Unmarshal(data, message)
	}
	return fmt.Errorf("cannot receive a %T", value)
}
