package webhook

import (
	"context"
	"crypto/ed25519"
	"encoding/pem"
	"fmt"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	registrationclient "k8s.io/client-go/kubernetes/typed/admissionregistration/v1"

	"github.com/hooktrail/hooktrail/record"
)

// mostLocalKeys bounds the keys of local runs that stay published.
const mostLocalKeys = 100

// publishNewKey makes a signing key that lasts for this run, and publishes it before those of earlier runs.
// Their holder outlasts the run, because the records in the cluster do.
func (s *signer) publishNewKey(ctx context.Context, client registrationclient.ValidatingWebhookConfigurationInterface) error {
	_, key, err := ed25519.GenerateKey(nil)
	if err != nil {
		return err
	}
	certificate, err := selfSigned(key)
	if err != nil {
		return err
	}
	existing, err := client.Get(ctx, record.LocalKeyHolder, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err):
		_, err = client.Create(ctx, keyHolder(certificate.Certificate), metav1.CreateOptions{})
	case err != nil:
	default:
		for _, w := range existing.Webhooks {
			for block, rest := pem.Decode(w.ClientConfig.CABundle); block != nil && len(certificate.Certificate) < mostLocalKeys; block, rest = pem.Decode(rest) {
				certificate.Certificate = append(certificate.Certificate, block.Bytes)
			}
		}
		holder := keyHolder(certificate.Certificate)
		holder.ResourceVersion = existing.ResourceVersion
		_, err = client.Update(ctx, holder, metav1.UpdateOptions{})
	}
	if err != nil {
		return fmt.Errorf("publishing the signing key: %w", err)
	}
	return s.use(certificate)
}

// keyHolder returns a configuration that has no rules, so that its webhook is never called. The chart has a copy.
func keyHolder(certificates [][]byte) *registrationv1.ValidatingWebhookConfiguration {
	return &registrationv1.ValidatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: record.LocalKeyHolder, Labels: map[string]string{managedByLabel: localManager}},
		Webhooks: []registrationv1.ValidatingWebhook{{
			Name:                    "signing-key." + domain,
			ClientConfig:            registrationv1.WebhookClientConfig{URL: new("https://" + loopback + "/never-called"), CABundle: bundleOf(certificates)},
			AdmissionReviewVersions: []string{"v1"},
			FailurePolicy:           new(registrationv1.Ignore),
			SideEffects:             new(registrationv1.SideEffectClassNone),
		}},
	}
}
