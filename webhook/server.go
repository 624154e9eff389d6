package webhook

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"golang.org/x/sync/errgroup"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	ctrlmetrics "sigs.k8s.io/controller-runtime/pkg/metrics"
	ctrlwebhook "sigs.k8s.io/controller-runtime/pkg/webhook"

	"github.com/hooktrail/hooktrail/recorder"
)

// Settings say how the recorder behaves, wherever it runs.
type Settings struct {
	Policy recorder.Policy
	// ObserveOnly reports to the audit log and the metrics, and stores no record.
	ObserveOnly bool
	// KeysFile holds the shared keys, one on each line, and is reloaded when it
	// changes. If empty, the key is derived from the certificate's private key.
	KeysFile string
	Log      logr.Logger
}

// server holds what is the same in a cluster and on a developer's machine.
type server struct {
	Settings
	keyring   keyring
	signer    signer
	registry  *prometheus.Registry
	metrics   *metrics
	endpoints []*endpoint
}

func newServer(settings Settings) (*server, error) {
	logic, err := recorder.New(settings.Policy)
	if err != nil {
		return nil, err
	}
	s := &server{Settings: settings, registry: prometheus.NewRegistry()}
	if s.KeysFile != "" {
		keys, err := readKeys(s.KeysFile)
		if err != nil {
			return nil, err
		}
		s.keyring.set(keys)
	}
	s.metrics = newMetrics(s.registry)
	shared := newBudget()
	s.endpoints = []*endpoint{
		{snapshotName, &snapshotHook{logic, s.ObserveOnly, &s.keyring}, shared, s.metrics, s.Log},
		{recordName, &recordHook{logic, s.ObserveOnly, &s.keyring, &s.signer, s.metrics, s.Log}, shared, s.metrics, s.Log},
		{reinvokeName, reinvokeHook{}, shared, s.metrics, s.Log},
	}
	return s, nil
}

// useCertificate takes note of the certificate that is served from now on.
func (s *server) useCertificate(certificate *tls.Certificate) error {
	s.metrics.certificateExpiry.Set(float64(certificate.Leaf.NotAfter.Unix()))
	if s.KeysFile != "" {
		return nil
	}
	return s.keyring.deriveFrom(certificate)
}

// listeners say where and as whom to serve.
type listeners struct {
	options     ctrlwebhook.Options
	metricsPort int
	certificate func(*tls.ClientHelloInfo) (*tls.Certificate, error)
}

// serve runs until whileServing returns, which it should do once its context ends.
func (s *server) serve(ctx context.Context, at listeners, whileServing func(context.Context) error) error {
	at.options.TLSOpts = []func(*tls.Config){func(config *tls.Config) {
		config.GetCertificate = at.certificate
		config.MinVersion = tls.VersionTLS12
		// The API server speaks HTTP/1.1 to a Service, so HTTP/2 would only add attack surface.
		config.NextProtos = []string{"http/1.1"}
	}}
	hooks := ctrlwebhook.NewServer(at.options)
	for _, e := range withTrails(s.endpoints) {
		hooks.Register("/"+e.name, e)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(at.options.Host, strconv.Itoa(at.metricsPort)))
	if err != nil {
		return fmt.Errorf("serving metrics: %w", err)
	}
	var listening atomic.Bool
	plain := &http.Server{Handler: s.statusHandler(func() bool { return listening.Load() && ctx.Err() == nil }), ReadHeaderTimeout: defaultTimeout}

	// The servers outlast ctx, to answer the calls that come while whileServing winds down.
	lasting, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	group, lasting := errgroup.WithContext(lasting)
	winding, windDown := context.WithCancel(ctx)
	defer windDown()
	context.AfterFunc(lasting, func() {
		windDown()
		plain.Close()
	})
	group.Go(func() error { return hooks.Start(lasting) })
	group.Go(func() error {
		if err := plain.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	if s.KeysFile != "" {
		go s.keyring.watch(lasting, s.KeysFile, s.Log)
	}
	group.Go(func() error {
		defer stop()
		for hooks.StartedChecker()(nil) != nil {
			select {
			case <-winding.Done():
				return nil
			case <-time.After(10 * time.Millisecond):
			}
		}
		listening.Store(true)
		s.Log.Info("Serving", "port", at.options.Port, "metrics", "http://"+listener.Addr().String()+"/metrics", "observeOnly", s.ObserveOnly)
		return whileServing(winding)
	})
	return group.Wait()
}

// statusHandler serves the metrics and probes.
func (s *server) statusHandler(ready func() bool) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(prometheus.Gatherers{s.registry, ctrlmetrics.Registry}, promhttp.HandlerOpts{}))
	mux.Handle("GET /healthz", healthz.CheckHandler{Checker: healthz.Ping})
	mux.Handle("GET /readyz", healthz.CheckHandler{Checker: func(*http.Request) error {
		if !ready() {
			return errors.New("starting or stopping")
		}
		return nil
	}})
	return mux
}
