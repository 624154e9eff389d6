package webhook

import (
	"context"
	"crypto/tls"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"sigs.k8s.io/controller-runtime/pkg/certwatcher"
	ctrlwebhook "sigs.k8s.io/controller-runtime/pkg/webhook"
)

// ServeOptions say where a recorder in a cluster listens.
type ServeOptions struct {
	// BindAddress is an IP address, or empty for all.
	BindAddress string
	// Port serves the webhooks over TLS, and MetricsPort serves metrics and probes over plain HTTP.
	Port, MetricsPort int
	// CertDir holds tls.crt and tls.key, which are reloaded when they change.
	CertDir string
	// SigningDir holds the same two files for the Ed25519 key that signs records. If it is empty, records are not signed.
	SigningDir string
	// ClientCAFile, if set, admits only callers with a certificate from this authority.
	ClientCAFile string
	// ShutdownDelay is how long calls are still answered after the context ends, while Services drop the replica.
	ShutdownDelay time.Duration
}

// Serve answers admission calls until ctx ends. Registering the webhooks is left to the chart.
func Serve(ctx context.Context, settings Settings, options ServeOptions) error {
	s, err := newServer(settings)
	if err != nil {
		return err
	}
	watcher, err := s.watchCertificate(options.CertDir, s.useCertificate)
	if err != nil {
		return fmt.Errorf("reading the certificate: %w", err)
	}
	watchers := []*certwatcher.CertWatcher{watcher}
	if options.SigningDir == "" {
		s.Log.Info("Records are not signed, so they hide nothing by themselves; give --signing-dir")
	} else {
		signing, err := s.watchCertificate(options.SigningDir, s.signer.use)
		if err != nil {
			return fmt.Errorf("reading the signing key: %w", err)
		}
		watchers = append(watchers, signing)
	}

	at := listeners{
		options:     ctrlwebhook.Options{Host: options.BindAddress, Port: options.Port},
		metricsPort: options.MetricsPort,
		certificate: watcher.GetCertificate,
	}
	if options.ClientCAFile != "" {
		at.options.CertDir, at.options.ClientCAName = filepath.Dir(options.ClientCAFile), filepath.Base(options.ClientCAFile)
	}
	return s.serve(ctx, at, func(ctx context.Context) error {
		group, ctx := errgroup.WithContext(ctx)
		for _, w := range watchers {
			group.Go(func() error { return w.Start(ctx) })
		}
		if err := group.Wait(); err != nil {
			return err
		}
		s.Log.Info("Draining", "for", options.ShutdownDelay.String())
		time.Sleep(options.ShutdownDelay)
		return nil
	})
}

// watchCertificate calls use with the pair of files in a folder. Once the watcher is started, it does so again whenever they change.
func (s *server) watchCertificate(dir string, use func(*tls.Certificate) error) (*certwatcher.CertWatcher, error) {
	watcher, err := certwatcher.New(filepath.Join(dir, "tls.crt"), filepath.Join(dir, "tls.key"))
	if err != nil {
		return nil, err
	}
	var inTurn sync.Mutex
	// Callbacks may run out of order, so each takes the latest certificate.
	useLatest := func() error {
		inTurn.Lock()
		defer inTurn.Unlock()
		certificate, err := watcher.GetCertificate(nil)
		if err != nil {
			return err
		}
		return use(certificate)
	}
	if err := useLatest(); err != nil {
		return nil, err
	}
	// The watcher holds its lock while it makes the first call.
	watcher.RegisterCallback(func(tls.Certificate) {
		go func() {
			if err := useLatest(); err != nil {
				s.Log.Error(err, "Keeping the previous key")
			}
		}()
	})
	return watcher, nil
}
