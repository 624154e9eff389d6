package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"time"

	"github.com/go-logr/logr"
	"github.com/go-logr/zapr"
	"github.com/spf13/cobra"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/hooktrail/hooktrail/recorder"
	"github.com/hooktrail/hooktrail/webhook"
)

type serveFlags struct {
	local      bool
	policyFile string
	logLevel   string
	settings   webhook.Settings
	options    webhook.ServeOptions
}

func newServeCommand() *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the recorder's admission webhooks",
		Long: `Run the recorder's admission webhooks. The Helm chart runs this in a cluster.

With --local it serves an API server on this machine, found through KUBECONFIG.
It picks free loopback ports, makes its own certificate, registers its webhooks,
and removes them when it stops.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.local, "local", false, "serve an API server on this machine, and register the webhooks there")
	flags.StringVar(&f.policyFile, "policy", "", "YAML `file` with Terraform's managers, controller rules and adopters")
	flags.BoolVar(&f.settings.ObserveOnly, "observe-only", false, "report to the audit log and metrics, and store no record")
	flags.StringVar(&f.settings.KeysFile, "keys", "", "`file` of shared keys, one on each line (default: derived from the TLS key)")
	flags.StringVar(&f.logLevel, "log-level", "info", "debug, info or error")
	flags.StringVar(&f.options.BindAddress, "bind-address", "", "IP `address` to listen on (default: all)")
	flags.IntVar(&f.options.Port, "port", 10250, "port of the webhooks")
	flags.IntVar(&f.options.MetricsPort, "metrics-port", 9402, "port of /metrics, /healthz and /readyz")
	flags.StringVar(&f.options.CertDir, "cert-dir", "", "`folder` with tls.crt and tls.key")
	flags.StringVar(&f.options.SigningDir, "signing-dir", "", "`folder` with tls.crt and tls.key of the Ed25519 key that signs records")
	flags.StringVar(&f.options.ClientCAFile, "client-ca", "", "admit only callers with a certificate from the authority in this `file`")
	flags.DurationVar(&f.options.ShutdownDelay, "shutdown-delay", 5*time.Second, "how long to keep answering after SIGTERM")
	for _, name := range []string{"bind-address", "port", "metrics-port", "cert-dir", "signing-dir", "client-ca", "shutdown-delay"} {
		cmd.MarkFlagsMutuallyExclusive("local", name)
	}
	return cmd
}

func (f *serveFlags) run(cmd *cobra.Command) (err error) {
	if !f.local && f.options.CertDir == "" {
		return errors.New("give --cert-dir, or --local for a cluster on this machine")
	}
	f.settings.Policy = recorder.DefaultPolicy()
	if f.policyFile != "" {
		if f.settings.Policy, err = webhook.LoadPolicy(f.policyFile); err != nil {
			return err
		}
	}
	if f.settings.Log, err = newServerLog(cmd.ErrOrStderr(), f.logLevel, f.local); err != nil {
		return err
	}
	ctrllog.SetLogger(f.settings.Log)
	klog.SetLogger(f.settings.Log)

	tuneCollector()
	ctx, stop := interruptible(cmd.Context())
	defer stop()
	if !f.local {
		return webhook.Serve(ctx, f.settings, f.options)
	}
	cluster, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(clientcmd.NewDefaultClientConfigLoadingRules(), nil).ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return errors.New("no cluster is configured: set KUBECONFIG")
	}
	if err != nil {
		return err
	}
	return webhook.ServeLocal(ctx, f.settings, cluster)
}

// newServerLog writes JSON, or lines for a person. It samples, so that a flood of bad requests cannot fill a disk.
func newServerLog(to io.Writer, level string, forPerson bool) (logr.Logger, error) {
	threshold, known := map[string]zapcore.Level{"debug": zap.DebugLevel, "info": zap.InfoLevel, "error": zap.ErrorLevel}[level]
	if !known {
		return logr.Logger{}, fmt.Errorf("--log-level is %q, but must be debug, info or error", level)
	}
	config := zap.NewProductionEncoderConfig()
	config.EncodeTime = zapcore.RFC3339TimeEncoder
	encoder := zapcore.NewJSONEncoder(config)
	if forPerson {
		encoder = zapcore.NewConsoleEncoder(config)
	}
	core := zapcore.NewCore(encoder, zapcore.Lock(zapcore.AddSync(to)), threshold)
	return zapr.NewLogger(zap.New(zapcore.NewSamplerWithOptions(core, time.Second, 20, 100))), nil
}

// tuneCollector collects less often while the heap is small, and more often near the chart's memory limit.
func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(150)
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(144 << 20)
	}
}
