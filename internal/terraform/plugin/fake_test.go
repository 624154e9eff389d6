package plugin_test

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
)

// The test binary is the provider if this variable names a folder. There it keeps a file for
// each process that runs, and a file named complaint makes it warn when it is configured.
const fakeVariable = "HOOKTRAIL_FAKE_PROVIDER"

// Fields of the fake's answer to any call that it does not know.
const (
	answerPID wire.Field = iota + 1
	answerSettings
	answerVariable
)

func TestMain(m *testing.M) {
	folder := os.Getenv(fakeVariable)
	if folder == "" {
		os.Exit(m.Run())
	}
	mark := filepath.Join(folder, strconv.Itoa(os.Getpid())+".pid")
	if os.WriteFile(mark, nil, 0o600) != nil {
		os.Exit(1)
	}
	defer os.Remove(mark)
	f := &fake{folder: folder}
	f.settings.Store(&wire.Message{})
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig:  plugin.HandshakeConfig{MagicCookieKey: fakeVariable, MagicCookieValue: folder},
		VersionedPlugins: map[int]plugin.PluginSet{6: {"provider": f}},
		GRPCServer: func(options []grpc.ServerOption) *grpc.Server {
			return grpc.NewServer(append(options, grpc.UnknownServiceHandler(f.handle))...)
		},
	})
}

type fake struct {
	plugin.NetRPCUnsupportedPlugin
	folder   string
	settings atomic.Pointer[wire.Message]
}

func (*fake) GRPCServer(*plugin.GRPCBroker, *grpc.Server) error { return nil }

func (*fake) GRPCClient(_ context.Context, _ *plugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return conn, nil
}

func (f *fake) handle(_ any, stream grpc.ServerStream) error {
	received := &emptypb.Empty{}
	if err := stream.RecvMsg(received); err != nil {
		return err
	}
	var response wire.Message
	switch method, _ := grpc.MethodFromServerStream(stream); path.Base(method) {
	case "GetProviderSchema":
		response = schemas()
	case "ValidateProviderConfig":
	case "ConfigureProvider":
		f.settings.Store(new(unwrap(received).Get(wire.ConfigureSettings)))
		if complaint, err := os.ReadFile(filepath.Join(f.folder, "complaint")); err == nil {
			response = response.Append(wire.ConfigureDiagnostics, wire.Diagnostic(wire.Warning, string(complaint), ""))
		}
	case "Hold":
		// It answers twice: at once, and when the caller has no more to say.
		if err := stream.SendMsg(wrap(f.describe())); err != nil {
			return err
		}
		_ = stream.RecvMsg(received)
		fallthrough
	default:
		response = f.describe()
	}
	return stream.SendMsg(wrap(response))
}

func (f *fake) describe() wire.Message {
	return wire.Message{}.Append(answerPID, fmt.Append(nil, os.Getpid())).Append(answerSettings, *f.settings.Load()).
		Append(answerVariable, []byte(os.Getenv("KUBE_CTX")))
}

// schemas has a provider block with the strings of [settingsType].
func schemas() wire.Message {
	var block wire.Message
	for name := range settingsType.AttributeTypes() {
		block = block.Append(2, wire.Message{}.Append(1, []byte(name)).Append(2, []byte(`"string"`)))
	}
	return wire.Message{}.Append(1, wire.Message{}.Append(2, block))
}

// wrap carries encoded fields through gRPC's own codec.
func wrap(fields wire.Message) *emptypb.Empty {
	message := &emptypb.Empty{}
	message.ProtoReflect().SetUnknown([]byte(fields))
	return message
}

func unwrap(message *emptypb.Empty) wire.Message {
	return wire.Message(message.ProtoReflect().GetUnknown())
}
