package webhook

import (
	"context"
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"time"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	registrationclient "k8s.io/client-go/kubernetes/typed/admissionregistration/v1"
	"k8s.io/client-go/rest"
	ctrlwebhook "sigs.k8s.io/controller-runtime/pkg/webhook"
)

const (
	loopback       = "127.0.0.1"
	requestTimeout = 30 * time.Second
)

// ServeLocal runs the recorder for an API server on this machine until ctx ends.
// It registers the webhooks once it listens, and removes them before it stops. Its public key stays.
func ServeLocal(ctx context.Context, settings Settings, cluster *rest.Config) error {
	if err := requireLoopback(cluster); err != nil {
		return err
	}
	cluster = rest.CopyConfig(cluster)
	cluster.Timeout = requestTimeout
	client, err := registrationclient.NewForConfig(cluster)
	if err != nil {
		return err
	}
	s, err := newServer(settings)
	if err != nil {
		return err
	}
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return err
	}
	certificate, err := selfSigned(key)
	if err != nil {
		return err
	}
	if err := s.useCertificate(certificate); err != nil {
		return err
	}
	address, err := freeAddress()
	if err != nil {
		return err
	}
	at := listeners{
		options:     ctrlwebhook.Options{Host: loopback, Port: int(address.Port())},
		certificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return certificate, nil },
	}
	snapshot, record := localConfigurations(settings, "https://"+address.String(), bundleOf(certificate.Certificate))

	return s.serve(ctx, at, func(ctx context.Context) error {
		r := registrar{client: client.MutatingWebhookConfigurations()}
		// An interrupt must not cut a request short, or it would be unknown what there is to remove.
		uninterrupted := context.WithoutCancel(ctx)
		err := r.prepare(uninterrupted, record, snapshot)
		if err == nil {
			err = s.signer.publishNewKey(uninterrupted, client.ValidatingWebhookConfigurations())
		}
		if err == nil {
			err = r.register(uninterrupted, record, snapshot)
		}
		if err == nil {
			s.Log.Info("Registered the webhooks", "configurations", []string{snapshot.Name, record.Name})
			<-ctx.Done()
		}
		return errors.Join(err, r.unregister(uninterrupted))
	})
}

func requireLoopback(cluster *rest.Config) error {
	server, _, err := rest.DefaultServerUrlFor(cluster)
	if err != nil {
		return err
	}
	if host := server.Hostname(); host != "localhost" && !net.ParseIP(host).IsLoopback() {
		return fmt.Errorf("the API server at %s is not on this machine, so it cannot call a local recorder; install the Helm chart instead", server.Host)
	}
	return nil
}

func freeAddress() (netip.AddrPort, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort(loopback, "0"))
	if err != nil {
		return netip.AddrPort{}, err
	}
	defer listener.Close()
	return netip.ParseAddrPort(listener.Addr().String())
}

func selfSigned(key crypto.Signer) (*tls.Certificate, error) {
	template := &x509.Certificate{
		Subject:     pkix.Name{CommonName: "hooktrail"},
		IPAddresses: []net.IP{net.ParseIP(loopback)},
		NotBefore:   time.Now().Add(-time.Hour),
		NotAfter:    time.Now().AddDate(1, 0, 0),
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	leaf, err := x509.ParseCertificate(der)
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}, err
}

// registrar keeps track of the configurations that this process wrote.
type registrar struct {
	client  registrationclient.MutatingWebhookConfigurationInterface
	written []*registrationv1.MutatingWebhookConfiguration
}

// prepare makes the configurations fit to replace those that an earlier local run left. It fails if a name is somebody else's.
func (r *registrar) prepare(ctx context.Context, configurations ...*registrationv1.MutatingWebhookConfiguration) error {
	for _, c := range configurations {
		switch existing, err := r.client.Get(ctx, c.Name, metav1.GetOptions{}); {
		case apierrors.IsNotFound(err):
		case err != nil:
			return fmt.Errorf("looking for an installed recorder: %w", err)
		case existing.Labels[managedByLabel] != localManager:
			return fmt.Errorf("hooktrail is already installed in this cluster (MutatingWebhookConfiguration %s); uninstall it first", c.Name)
		default:
			c.ResourceVersion = existing.ResourceVersion
		}
	}
	return nil
}

func (r *registrar) register(ctx context.Context, configurations ...*registrationv1.MutatingWebhookConfiguration) error {
	for _, c := range configurations {
		var written *registrationv1.MutatingWebhookConfiguration
		var err error
		if c.ResourceVersion == "" {
			written, err = r.client.Create(ctx, c, metav1.CreateOptions{})
		} else {
			written, err = r.client.Update(ctx, c, metav1.UpdateOptions{})
		}
		if err != nil {
			return fmt.Errorf("registering %s: %w", c.Name, err)
		}
		r.written = append([]*registrationv1.MutatingWebhookConfiguration{written}, r.written...)
	}
	return nil
}

// unregister leaves alone what a later run has taken over.
func (r *registrar) unregister(ctx context.Context) error {
	var errs []error
	for _, c := range r.written {
		current, err := r.client.Get(ctx, c.Name, metav1.GetOptions{})
		if err == nil && urlOf(current) == urlOf(c) {
			err = r.client.Delete(ctx, c.Name, *metav1.NewRVDeletionPrecondition(current.ResourceVersion))
		}
		if err != nil && !apierrors.IsNotFound(err) {
			errs = append(errs, fmt.Errorf("removing %s: %w", c.Name, err))
		}
	}
	return errors.Join(errs...)
}

func urlOf(c *registrationv1.MutatingWebhookConfiguration) string {
	if len(c.Webhooks) == 0 || c.Webhooks[0].ClientConfig.URL == nil {
		return ""
	}
	return *c.Webhooks[0].ClientConfig.URL
}
